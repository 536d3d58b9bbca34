// Strict JSON as a state machine. Unlike `JSON.parse`, it can resume from any earlier state, which
// the search for single edits needs.

type Expected =
  "value" | "item" | "firstKey" | "key" | "colon" | "comma" | "inKey" | "inValue" | "nothing";

interface Open {
  readonly closer: "]" | "}";
  readonly outer: Open | undefined;
}

export interface GrammarState {
  /** `item` and `firstKey` also allow the closing bracket. */
  readonly expected: Expected;
  readonly open: Open | undefined;
}

export const START: GrammarState = { expected: "value", open: undefined };

export const isInString = ({ expected }: GrammarState): boolean =>
  expected === "inKey" || expected === "inValue";

const afterValue = (open: Open | undefined): GrammarState => ({
  expected: open ? "comma" : "nothing",
  open,
});

/** The state after one of `{}[],:"`, or `undefined` where that mark is a syntax error. */
export function afterMark(state: GrammarState, mark: string): GrammarState | undefined {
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
      if (expected !== "comma") return undefined;
      return { expected: open?.closer === "]" ? "value" : "key", open };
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
/** The last space before a token is its own step: a string that lost its quote may start there. */
const BLANK = /[ \t\r\n]+(?= \S)|[ \t\r\n]+/y;

function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : at;
}

export interface ScanPosition {
  readonly state: GrammarState;
  readonly at: number;
}

/** Reads one mark, literal, escape, or run of text or whitespace. */
function step(text: string, { state, at }: ScanPosition): ScanPosition | undefined {
  if (at >= text.length) return undefined;
  const character = text.charAt(at);
  if (MARKS.includes(character)) {
    const next = afterMark(state, character);
    return next && { state: next, at: at + 1 };
  }
  const inString = character === "\\" ? ESCAPE : PLAIN_TEXT;
  const skipped = endOf(isInString(state) ? inString : BLANK, text, at);
  if (skipped > at) return { state, at: skipped };
  if (state.expected !== "value" && state.expected !== "item") return undefined;
  const end = endOf(LITERAL, text, at);
  return end > at ? { state: afterValue(state.open), at: end } : undefined;
}

/**
 * Scans until the value is complete or has a syntax error, and returns that position. `visit` is
 * called with each position on the way.
 */
export function scan(
  text: string,
  from: ScanPosition,
  visit?: (position: ScanPosition) => void,
): ScanPosition {
  let position = from;
  for (;;) {
    visit?.(position);
    const next = position.state.expected === "nothing" ? undefined : step(text, position);
    if (!next) return position;
    position = next;
  }
}
