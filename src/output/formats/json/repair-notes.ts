// The note that a result carries for each repair of JSON syntax, with an example of the mistake.
// Most of these repairs are made in `repairing-parser.ts`.
import { BARE_BACKSLASH, NO_CLOSING_MARK } from "../../parse/repairs.js";

export const JSON_REPAIRS = {
  /** `{"a"：1，"b"：2}` */
  fullWidth: "read full-width punctuation",
  /** `{'a': “x”}` */
  otherQuotes: "read other quotes as double quotes",
  /** `{"a": u"x"}` */
  stringPrefix: "passed over Python's prefix of a string",
  /** `{a: 1}` */
  bareKey: "read a key without quotes",
  /** `{"a": two words}` */
  bareValue: "read a value without quotes",
  /** `{"a" = 1}` or `{"a" => 1}` */
  equalsSign: 'read "=" as a colon',
  /** `{"a": 1; "b": 2}` */
  semicolon: "read a semicolon as a comma",
  /** `{"a": 1 "b": 2}` */
  missingComma: "supplied a missing comma",
  /** `[1, 2,]` */
  trailingComma: "passed over a trailing comma",
  /** `{"a": 1,, "b": 2}` */
  surplusComma: "passed over a surplus comma",
  /** `("a", "b")` */
  tuple: "read a tuple as a list",
  /** `{{"a": 1}}` */
  doubledBraces: "read doubled braces as single ones",
  /** `"a": 1}` */
  missingOpener: "supplied the missing opening brace",
  /** `{"a": [1, 2}}` */
  wrongCloser: "read a wrong closing bracket as the right one",
  /** `[{"a": 1, {"a": 2}]` */
  missingCloser: "supplied a missing closing bracket",
  /** `{"a": 1}, "b": 2}` */
  earlyCloser: "passed over a closing brace that came too early",
  /** `{"a": 1} {"a": 2}`, where a list was asked for. */
  successiveItems: "joined successive items into a list",
  /** `"a "b" c"` */
  innerQuote: "kept an unescaped quote in a string",
  /** `"a”` */
  curlyEnd: "read a curly quote as the end of a string",
  /** A string that continues in the next line. */
  rawControl: "kept a raw line break or tab in a string",
  /** `'caf\xe9'` */
  otherEscapes: "read Python's escapes",
  /** `"it\'s"` */
  needlessBackslash: "removed a needless backslash",
  /** `{"a" 1}` or `{"a":: 1}`, where no other change of one mark gives a value of the shape. */
  oneMark: "put right the one mark that kept the reply from being JSON",
  /** `{"a": 1}`, where sections or YAML were asked for. */
  otherFormat: "read JSON in place of the format that was asked for",
} as const;

/** These repairs may change where a string or a container ends. The others cannot. */
const RISKY_REPAIRS: ReadonlySet<string> = new Set([
  JSON_REPAIRS.bareKey,
  JSON_REPAIRS.bareValue,
  JSON_REPAIRS.missingComma,
  JSON_REPAIRS.doubledBraces,
  JSON_REPAIRS.missingOpener,
  JSON_REPAIRS.wrongCloser,
  JSON_REPAIRS.missingCloser,
  JSON_REPAIRS.earlyCloser,
  JSON_REPAIRS.successiveItems,
  JSON_REPAIRS.innerQuote,
  JSON_REPAIRS.rawControl,
  BARE_BACKSLASH,
  NO_CLOSING_MARK,
]);

/** Whether one of these repairs may have misread the reply, so that it needs a cross-check. */
export const hasRiskyRepair = (notes: Iterable<string>): boolean =>
  [...notes].some((note) => RISKY_REPAIRS.has(note));
