// What a model is told when its answer as a whole cannot be accepted: it is absent, unfinished or
// ambiguous, or part of it stands in the text around it. Each message follows a subject, which is
// a field's path or "the reply".

/** The message of an issue without a path. */
export const wholeReplyIssue = (message: string): string => `the reply ${message}`;

export const HOLDS_NO_ANSWER = "holds nothing in the form that was asked for";
export const HOLDS_SEVERAL_ANSWERS = "holds more than one answer; give only the final one";
export const LACKS_CLOSING_MARK =
  "ends before its closing mark; close every quote, bracket and tag, and end the form as shown";
export const AMBIGUOUS_BACKSLASHES =
  "has backslashes that can be read in two ways; double each one that is meant";

export const CONTINUES_AFTER_END = "goes on after its closing mark";
export const CONTINUES_AFTER_LIST = "goes on after the end of its list";
export const ITEM_OUTSIDE_LIST = "has an item outside its list";
export const VALUE_BEFORE_START = "has a value before its opening mark";
export const SEVERAL_VALUES = "has more than one value";
export const MISPLACED_FIELD =
  "is not a field here, but is or holds one that is missing; put that in its place";

/** A missing field is written in the text around the answer. */
export const fieldOutsideAnswer = (name: string): string =>
  `has "${name}" outside the answer; give it with the other fields`;

/** A missing field's heading or tag was read as part of another field's text. */
export const strayFieldMark = (name: string): string =>
  `marks "${name}" unlike its other fields, or inside one of them`;

/**
 * The key or heading `written` is close to the missing field `name`, and may or may not mean it.
 */
export const misnamed = (written: string, name: string): string =>
  `has "${written}", which is not a field; name it "${name}" if it is that field, or else leave it out`;
