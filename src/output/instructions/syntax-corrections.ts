// What a model is told when the syntax of its reply cannot be read, for each format.
// Each message is the end of a sentence whose subject is the reply, or one of its fields.
import { excerpt } from "../../core/json.js";

export const JSON_CORRECTIONS = {
  onlyBrackets: "is full of brackets that hold nothing of the shape",
  ambiguous: "is not valid JSON, and could be put right in two ways; check its quotes and brackets",
  /** Says where one of the problems below was found. */
  near: (problem: string, text: string): string => `${problem}, near ${excerpt(text)}`,
  keyWithoutValue: "has a key without a value",
  keyWithoutColon: "has a key without a colon",
  commaForValue: "has a comma where a value belongs",
  textForKey: "has text where a key belongs",
  doubledColon: "has a doubled colon",
  strayMark: "has a stray mark after a value",
  afterClosingBrace: "goes on after its closing brace",
  ambiguousString: "has a string whose quotes or backslashes can be read in two ways",
  ambiguousUnquotedValue: "has a value without quotes whose end is unclear",
  ellipsis: "leaves something out with an ellipsis",
  /** `[12,000]` is one number or two. */
  numberWithCommas: "has a number with commas in a list; write it in plain digits",
  decoratedString: "has marks around a quoted string",
} as const;

/** For the sections of both Markdown and XML. */
export const SECTION_CORRECTIONS = {
  onlyEcho: "repeats the instructions; give the value itself, or leave it out",
  insideComment: "is inside comment marks; give the value without them",
  neitherTextNorJson: "is neither plain text nor valid JSON",
  unclosedBracket: "has a bracket that is never closed",
  notJson: "is not JSON",
} as const;

export const MARKDOWN_CORRECTIONS = {
  tooManyHeadings: "repeats its headings",
  /** `marks` is how the reply marks its sections, such as `###`. */
  unknownHeading: (label: string, marks: string): string =>
    `is followed by the heading "${label}", which is not a field; ` +
    `leave out remarks, and mark a heading inside a text with ${marks}#`,
  remarkBelowRule: "ends with a remark below a rule; leave out the remark, or else the rule",
} as const;

export const XML_CORRECTIONS = {
  tooManyTags: "repeats its tags",
  damagedTag: 'has a tag that is neither <field name="..."> nor </field>',
  valueInAttribute: "has a value in an attribute",
  textAfterField: "has text after a </field> that may be more of its value",
} as const;

export const YAML_CORRECTIONS = {
  unevenBlock: "has a block of text whose lines are not indented alike",
  unclosedBracket: "has a bracket that is never closed, or text after it",
  unclosedQuote: "has a quote that is never closed",
  itemsWithoutDashes: 'has items that do not start with "- "',
  strayDash: (line: string): string =>
    `has a dash where no list belongs in ${excerpt(line)}; put such text in quotes`,
  strayLine: (line: string): string =>
    `has a line that is neither a key nor an item: ${excerpt(line)}`,
  joinedLines: (line: string): string => `has two lines in one: ${excerpt(line)}`,
  badIndent: (line: string): string =>
    `has a line that is not indented like any above it: ${excerpt(line)}`,
  indentedIntoText: (line: string): string =>
    `has a field or an item indented into the text above it: ${excerpt(line)}`,
  damagedBlockHeader: (line: string): string =>
    `has ${excerpt(line)} where a block of text should start with |`,
  anchorOrTag: (line: string): string =>
    `uses an anchor, alias or tag at ${excerpt(line)}; write the value itself`,
  ambiguousHash: (line: string): string =>
    `has a # that may be text or a comment in ${excerpt(line)}; put the text in quotes`,
  ambiguousText: (text: string): string =>
    `has text that can be read in two ways: ${excerpt(text)}; put it in quotes`,
  textAfterQuote: (text: string): string => `has ${excerpt(text)} after a closing quote`,
} as const;
