// Strict JSON as a machine whose states can be kept and resumed, which `JSON.parse` does not allow.

type Expected =
  "value" | "item" | "firstKey" | "key" | "colon" | "comma" | "inKey" | "inValue" | "nothing";

interface Open {
  readonly closer: "]" | "}";
  readonly outer: Open | undefined;
}

export interface State {
  /** `item` and `firstKey` also allow the closing bracket. */
  readonly expected: Expected;
  readonly open: Open | undefined;
}

export const START: State = { expected: "value", open: undefined };

export const isInString = ({ expected }: State): boolean =>
  expected === "inKey" || expected === "inValue";

const afterValue = (open: Open | undefined): State => ({
  expected: open ? "comma" : "nothing",
  open,
});

/** The state after one of `{}[],:"`, or `undefined` where it cannot stand there. In a string only `"` counts. */
export function afterMark(state: State, mark: string): State | undefined {
  const { expected, open } = state;
  if (expected === "inKey") return mark === '"' ? { expected: "colon", open } : state;
  if (expected === "inValue") return mark === '"' ? afterValue(open) : state;
  const takesValue = expected === "value" || expected === "item";
  switch (mark) {
    case '"':
      if (takesValue) return { expected: "inValue", open };
      return expected === "key" || expected === "firstKey"
        ? { expected: "inKey", open }
        : undefined;
    case "[":
      return takesValue ? { expected: "item", open: { closer: "]", outer: open } } : undefined;
    case "{":
      return takesValue ? { expected: "firstKey", open: { closer: "}", outer: open } } : undefined;
    case ":":
      return expected === "colon" ? { expected: "value", open } : undefined;
    case ",":
      return expected === "comma"
        ? { expected: open?.closer === "]" ? "value" : "key", open }
        : undefined;
    default: {
      const mayClose = expected === "comma" || expected === "item" || expected === "firstKey";
      return mayClose && open?.closer === mark ? afterValue(open.outer) : undefined;
    }
  }
}

export const MARKS = '{}[],:"';
const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const PLAIN_TEXT = /[^{}[\],:"\\\p{Cc}]+|[\u007F-\u009F]/uy;
/** The last space before a token is a step of its own, since it may be the start of a string that lost its quote. */
const BLANK = /[ \t\r\n]+(?= \S)|[ \t\r\n]+/y;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export interface Place {
  readonly state: State;
  readonly at: number;
}

/** Reads one mark, literal, escape, or run of text or blank space. */
function step(text: string, { state, at }: Place): Place | undefined {
  if (at >= text.length) return undefined;
  const character = text.charAt(at);
  if (MARKS.includes(character)) {
    const next = afterMark(state, character);
    return next && { state: next, at: at + 1 };
  }
  const skipped = isInString(state)
    ? endOf(character === "\\" ? ESCAPE : PLAIN_TEXT, text, at)
    : endOf(BLANK, text, at);
  if (skipped > at) return { state, at: skipped };
  const end =
    state.expected === "value" || state.expected === "item" ? endOf(LITERAL, text, at) : at;
  return end > at ? { state: afterValue(state.open), at: end } : undefined;
}

/** Goes on until the value is complete or the text is no JSON, and gives that place. `visit` sees each on the way. */
export function scan(text: string, from: Place, visit?: (place: Place) => void): Place {
  let place = from;
  for (;;) {
    visit?.(place);
    const next = place.state.expected === "nothing" ? undefined : step(text, place);
    if (!next) return place;
    place = next;
  }
}
