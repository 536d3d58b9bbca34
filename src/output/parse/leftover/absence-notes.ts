// Tells a note that a field has no value from a value that was written outside the answer.
// The rules are narrow on purpose. A note that is taken for a value costs one correction, while
// a value that is taken for a note is lost. "Nobody can log in." and "I cannot log in." are values.
import { looseName } from "../../shape/shape.js";
import { isFormPlaceholder } from "../echo/echoed-value.js";

/** What the model calls the text that it was given. */
const SOURCE = String.raw`(?:the|this|your) (?:\w+ )?(?:text|input|source|document|passage|context|article|ticket|message|e-?mail|review)`;
const GIVEN =
  "(?:given|provided|specified|stated|mentioned|named|listed|included|found|known|present|available|applicable)";
const GIVES = String.raw`(?:nam|giv|gave|mention|stat|say|specif|provid|includ|contain|ha[sv]|list|identif|find|found|see|saw|determin)\w*`;
const NEGATION = String.raw`(?:\w+ )?(?:\w*not|\w+n['’]t|never|unable to|too \w+ to)`;
/** The statement is complete here: "Missing." is a note, and "Missing invoice" is a value. */
const CLAUSE_END = String.raw`(?: (?:in|from|by) ${SOURCE})?(?:\s*$|\s*[,.;!()*_"\x60\]}]|\s+[-–—#/]|\s+(?:because|since|so|as)\b)`;

const clause = (pattern: string): RegExp => new RegExp(`^[(*_]*(?:${pattern})${CLAUSE_END}`, "i");

/** Each of these is a note, provided that its `noun` group, if any, is the field's name. */
const ABSENCE_NOTES: readonly RegExp[] = [
  // "omitted", "Unknown (the text is silent)"
  clause("none|n/a|omitted|unknown|missing|absent|empty|left out|unspecified|unavailable"),
  // "not given", "None was found in the text."
  clause(String.raw`(?:not|none)(?: is| was| were| \w+ly)? ${GIVEN}|not in ${SOURCE}`),
  // "No author is named."
  clause(
    String.raw`(?:there (?:is|was|are) )?no (?<noun>[\w ]+?)(?:(?: is| was| are| were)? ${GIVEN})?`,
  ),
  // "I couldn't find one.", "The ticket is too short to have one."
  clause(`(?:I|${SOURCE}) ${NEGATION} ${GIVES} (?:one|any)`),
  // "The text does not say.", "The text does not mention it."
  clause(`${SOURCE} ${NEGATION} ${GIVES}(?: it| this)?`),
  // "The text does not name an author."
  clause(String.raw`(?:I|${SOURCE}) ${NEGATION} ${GIVES} (?:an?|any|the) (?<noun>[\w ]+?)`),
  // "The text names none.", "I saw nothing to sum up."
  clause(String.raw`(?:I|${SOURCE}) ${GIVES} (?:none|nothing to \w+(?: up)?|no (?<noun>[\w ]+?))`),
  // "It is unclear, so I left it out."
  /\bI(?: have|['’]ve)? (?:left (?:it|this(?: field)?) (?:out|blank|empty)|omitted (?:it|this))\b/i,
];

/**
 * Whether text is a placeholder: `null`, `<int>`, `string` or `...`, but not "Text is garbled",
 * which only starts like a type.
 */
function isPlaceholderValue(text: string): boolean {
  const unquoted = text.trim().replace(/^["[]+/, "");
  const [start = ""] = /^<[^<>]*>|^[^\s,;]*/.exec(unquoted) ?? [];
  const word = start.replace(/["`\]}]+$/, "");
  if (word === "null") return true;
  const startsSentence = /^\p{L}+ +(?!(?:or|if|because|since|as)\b)\p{L}/u.test(unquoted);
  return !startsSentence && (/^(?:null|none|n\/a)\.?$/i.test(word) || isFormPlaceholder(word));
}

/** Whether `text`, which follows the name of the field `name`, says that the field has no value. */
export function saysAbsent(text: string, name: string): boolean {
  const meansField = (noun: string): boolean =>
    ["value", "information", looseName(name)].includes(looseName(noun));
  const isNote = (pattern: RegExp): boolean => {
    const match = pattern.exec(text);
    return match !== null && meansField(match.groups?.noun ?? name);
  };
  return isPlaceholderValue(text) || ABSENCE_NOTES.some(isNote);
}
