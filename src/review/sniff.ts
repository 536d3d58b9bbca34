import escapeRegExp from "lodash-es/escapeRegExp.js";
import { BLOCKS, COMMON_SLOTS, OTHER_TOOLS, WORDED_SLOTS } from "../files/discover.js";

const KEY_START = String.raw`(?:^|[{,\xBF])[ \t]{0,80}["']?`;
const keyPattern = (names: readonly string[]): RegExp =>
  new RegExp(`${KEY_START}\\$?(?:${names.map(escapeRegExp).join("|")})["']?[ \\t]?:`, "m");
const ANY_SLOT = new RegExp(
  `${keyPattern([...BLOCKS, ...WORDED_SLOTS, ...COMMON_SLOTS]).source}|${KEY_START}(?:[$.][a-z]{4,12}|(?:in|sy|ou)[a-z]{3,7})["']?:|prompt\\.schema\\.json`,
  "m",
);
const OWN_KEY = keyPattern([...BLOCKS, "instruct", "$type", "$desc"]);
const OTHER_TOOL = keyPattern(OTHER_TOOLS);
const TOP_SLOT = new RegExp(
  `^(?:\\xEF\\xBB\\xBF)?(?:\\{?[ \\t]{0,4}")?\\$?(?:${[...WORDED_SLOTS, "role", "input", "output"].join("|")})"?:|prompt\\.schema\\.json`,
  "m",
);

/** Judges a file by its bytes, before it is parsed. If a `likely` one does not parse, that is worth reporting. */
export function mayHoldPrompts(bytes: string): "likely" | "possible" | undefined {
  const text = bytes.replaceAll("\0", "").replace(/^\xFF\xFE|^\xFE\xFF/, "");
  if (OWN_KEY.test(text) || (TOP_SLOT.test(text) && !OTHER_TOOL.test(text))) return "likely";
  return ANY_SLOT.test(text) ? "possible" : undefined;
}
