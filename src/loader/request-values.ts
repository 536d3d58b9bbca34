// Reads what a sample or a case adds to a request. All of it is data, and has no placeholders.
import { fail, throwError } from "../core/errors.js";
import { MEDIA_KINDS } from "../core/messages.js";
import { typeByName } from "../media/media-types.js";
import { checkValue } from "../slots/check-value.js";
import type { FileContext, SlotContext } from "../slots/definition.js";
import { definitionOf } from "../slots/table.js";
import { child, dictOf, isNull, itemsOf, list, stringOf, type Value } from "../value/value.js";

/** What a sample, a case or a row of a batch adds to a request. */
export interface RequestValues {
  readonly input?: Value;
  readonly args?: Value;
  readonly info?: Value;
  readonly chatHistory?: Value;
  readonly attachment?: Value;
  /** By a tool's name, what it answers to each call. */
  readonly toolResults?: Value;
}

/** The keys under which those values are written. */
export const REQUEST_KEYS = [
  "input",
  "args",
  "info",
  "chat_history",
  "attachment",
  "tool_results",
] as const;

/** Reads the data of one file, and the files that it names. */
export type DataReader = Omit<FileContext, "authored">;

/** Reads and checks the request's keys of a sample or a case. A key that is null is left out. */
export function readRequestValues(
  node: Value,
  file: DataReader,
  settings: SlotContext,
): RequestValues {
  const read = (key: string): Value | undefined => {
    const value = child(node, key);
    return value && !isNull(value) ? file.data(value) : undefined;
  };
  const check = (name: string, value: Value | undefined): Value | undefined =>
    value && checkValue({ name, path: [] }, value, settings, throwError);
  const attachment = read("attachment");
  return {
    input: read("input"),
    args: read("args"),
    info: read("info"),
    chatHistory: check("chat_history", read("chat_history")),
    attachment: check("attachment", attachment && readAttachments(attachment, file)),
    toolResults: checkToolResults(read("tool_results")),
  };
}

export function checkToolResults(results: Value | undefined): Value | undefined {
  if (!results || results.kind === "dict") return results;
  return fail(
    "invalid-value",
    "tool_results is not a map.",
    'Give each tool\'s name and its result, as in {"weather": "rain"}.',
    results.origin,
  );
}

function readAttachments(value: Value, file: DataReader): Value | undefined {
  const items = list(itemsOf(value).map(withMediaKind), value.origin);
  return definitionOf("attachment").fromFile?.(items, { ...file, authored: (data) => data }).value;
}

/** A path or a URL alone stands for the media that its name tells: `a.png` is `{ image: a.png }`. */
function withMediaKind(item: Value): Value {
  const source = stringOf(item);
  if (source === undefined) return item;
  const mediaType =
    /^data:([^;,]*)/.exec(source)?.[1] ?? typeByName("file", source.replace(/\?.*/, ""));
  const kind = MEDIA_KINDS.find((one) => mediaType?.startsWith(`${one}/`)) ?? "file";
  return dictOf([[kind, item]], item.origin);
}
