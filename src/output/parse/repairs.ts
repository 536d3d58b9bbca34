// The messages of the repairs that every format shares, each with an example. A format's own
// syntax repairs are listed beside its reader.
import { excerpt } from "../../core/json.js";

/** `Here it is: {"a": 1} Done.` */
export const IGNORED_TEXT = "passed over the text around a value";
/** `{"a": 1}}` */
export const SURPLUS_MARK = "passed over a surplus mark";
/** `{"a": 1} // sure`, or `a: 1 # sure` */
export const COMMENT = "passed over a comment";
/** The form that the model was given, before or after the answer. */
export const ECHO = "passed over an echo of the instructions";
/** The same answer twice. */
export const REPEATED_ANSWER = "passed over a repeat of the answer";
/** `One`, `---` and `Two` in the last text of a Markdown reply, which no mark closes. */
export const KEPT_DIVIDER = "kept what follows a rule or a heading as part of the last text";
/** `{"a": 1, "a": 1}` */
export const REPEATED_KEY = "passed over a repeat of this key";
/** `{"a": "x"`, where the shape has nothing but `a`. */
export const NO_CLOSING_MARK = "supplied the missing closing mark";
/** `- a` and `- b`, or `<item>a</item>`, for `["a", "b"]`. */
export const LISTED_ITEMS = "read bullet points or tagged items as a list";
/** `{"tags": "[\"a\"]"}` */
export const JSON_IN_STRING = "read the JSON inside a string";
/** `"\d+"` */
export const BARE_BACKSLASH = "kept a backslash that escapes nothing";
/** `{"tags": "a"}` */
export const LONE_ITEM = "made a list of one from a lone item";
/** `{"n": [3]}` */
export const LIST_OF_ONE = "took the value out of a list of one";
/** `{"a": 1, "extra": 2}` */
export const DROPPED_KEY = "dropped an unknown key";
/** `{"id": 1234567890123456789}`, for a field without a type. */
export const KEPT_AS_TEXT = "kept as text a number that would lose digits";

/** `{"result": {"a": 1}}` */
export const unwrapped = (key: string): string => `took the value inside ${excerpt(key)}`;
/** `{"First Name": "a"}`, for `first_name`. */
export const respelt = (key: string): string => `read the key ${excerpt(key)} as this field`;
/** `"1,200"` for 1200, `"yes"` for true, `"p1"` for `"P1"`, `"None"` for null. */
export const converted = (from: unknown, to: unknown): string =>
  `read ${excerpt(from)} as ${excerpt(to)}`;
