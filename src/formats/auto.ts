// `auto` asks for JSON, which models follow best. Stored and scripted replies may be in the sections that suit the shape.
import type { Account, Format, ReaderContext, ValidJson } from "../reply/format.js";
import { isTextual, resolved } from "../shape/shape.js";
import { json } from "./json/index.js";
import { hybrid } from "./markdown/index.js";
import { xmlField } from "./xml/index.js";

/** A heading or a tag, before any JSON or reasoning. */
const OPENS_WITH_SECTION = /^[^{[<#]*(?:#|<(?:\w*output|field)\b)/;

function readSections(answer: string, { shape, limits }: ReaderContext): Account | undefined {
  const root = resolved(shape);
  const fields = root.kind === "object" ? [...root.fields.values()] : [];
  if (!fields.some(isTextual)) return undefined;
  const reader = (fields.every(isTextual) ? xmlField : hybrid).reader({ shape, limits });
  reader.push(answer);
  return reader.end(answer);
}

/** The JSON in a section must not pass for the whole answer. */
function readIfSections(reply: string, context: ReaderContext): ValidJson | undefined {
  const account = OPENS_WITH_SECTION.test(reply) ? readSections(reply, context) : undefined;
  return account?.payloads.length ? { account } : undefined;
}

export const auto: Format = {
  ...json,
  json: {
    ...json.json,
    readExact: (reply, context) => json.json.readExact(reply, context) ?? readIfSections(reply, context),
    readInstead: readSections,
  },
};
