// Writes the text of each section of a reply, for the Markdown and XML formats alike.
import { isRecord, type Json } from "../../../core/json.js";
import { JSON_NUMBER } from "../../parse/raw.js";
import { isTextual, type Shape } from "../../shape/shape.js";
import { type OrderedMember, orderedMembers, writeJsonReply } from "../write-value.js";
import type { ReplySection } from "./section.js";

/** How a value that is not text is written. */
export type JsonStyle = "bare" | "fenced";

const fenced = (json: string): string => `\`\`\`json\n${json}\n\`\`\``;

/** Where a field takes other types too, such text would be read as one of them. */
const looksLikeJson = (text: string): boolean =>
  JSON_NUMBER.test(text) || /^[[{`~]|^(?:true|false|null|)$/.test(text);

function sectionText({ shape, value }: OrderedMember, style: JsonStyle): string {
  const json = writeJsonReply(shape, value);
  if (isTextual(shape)) return typeof value === "string" ? value : json;
  if (typeof value === "string") return looksLikeJson(value) ? fenced(json) : value;
  return style === "fenced" ? fenced(json) : json;
}

/** One section for each member of `value`, in the order of the instructions. */
export function writeSections(shape: Shape, value: Json, style: JsonStyle): ReplySection[] {
  const members = isRecord(value) ? orderedMembers(shape, value) : [];
  return members.map((member) => ({ name: member.name, text: sectionText(member, style) }));
}
