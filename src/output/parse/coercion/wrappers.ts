// Finds the real value inside a wrapper object, such as `{"result": {...}}` or a tool call.
import { isRawObject, type Raw, type RawObject } from "../raw.js";

export interface Wrapped {
  readonly key: string;
  readonly inner: Raw;
}

interface Envelope {
  /** The keys that may hold the value. */
  readonly holders: readonly string[];
  /**
   * The keys that may stand beside the holder. They describe the call or the schema, and are no
   * data.
   */
  readonly labels: readonly string[];
}

const ENVELOPES: readonly Envelope[] = [
  // `{"name": "save", "arguments": {...}}`
  { holders: ["arguments", "parameters", "args", "input"], labels: ["name", "type", "id"] },
  // `{"type": "object", "properties": {...}}`, with the values in place of their types.
  { holders: ["properties"], labels: ["type", "required", "title"] },
];

const ERROR_WORD = /^(?:err|errors?|exceptions?|failures?|fault|refusal|错误|エラー)$/i;

/**
 * Whether a key is like `error`, `errors` or `errorMessage`. Its value is not an answer, even if
 * it fits the shape.
 */
export function isErrorKey(key: string): boolean {
  const words = key.slice(0, 120).split(/[\s_.-]+|(?<=[a-z])(?=[A-Z])/);
  return words.some((word) => ERROR_WORD.test(word));
}

function findWrapperKey(object: RawObject): string | undefined {
  const keys = Object.keys(object);
  if (keys.length === 1) return keys[0];
  for (const { holders, labels } of ENVELOPES) {
    if (keys.length > labels.length + 1) continue;
    const [holder = "", ...others] = keys.filter((key) => !labels.includes(key));
    if (others.length === 0 && holders.includes(holder)) return holder;
  }
  return undefined;
}

/** What an object wraps: the value of its only key, or of a tool call's arguments. */
export function findWrapped(raw: Raw): Wrapped | undefined {
  if (!isRawObject(raw)) return undefined;
  const key = findWrapperKey(raw);
  if (key === undefined || isErrorKey(key)) return undefined;
  // A key such as `-name` or `[name` is a field's name with a syntax error, not a wrapper.
  const isDamaged = /^-|[{}[\],:"]/.test(key);
  return isDamaged ? undefined : { key, inner: raw[key] as Raw };
}
