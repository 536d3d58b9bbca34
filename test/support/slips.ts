// Every single slip of syntax in a reply, and a judge of whether a slipped reply is simply another one.
import { isDeepStrictEqual } from "node:util";
import { parse, parseDocument, visit } from "yaml";
import { write } from "./replies.js";

const JSON_MARKS = [...'{}[],:"'];
const splice = (reply: string, at: number, length: number, text: string) =>
  reply.slice(0, at) + text + reply.slice(at + length);

const droppedOrDoubled = (reply: string, at: number, length = 1) => [
  splice(reply, at, length, ""),
  splice(reply, at, 0, reply.slice(at, at + length)),
];

/** Each mark is dropped, replaced by another, or has one put before it; each escape loses its backslash. */
function jsonSlips(reply: string, from = 0, to = reply.length): string[] {
  return [...reply.slice(from, to).matchAll(/"(?:[^"\\]|\\.)*"|[{}[\],:]/g)].flatMap(
    ({ 0: token, index }) => {
      const start = from + index;
      const marks = token.length === 1 ? [start] : [start, start + token.length - 1];
      const changed = marks.flatMap((at) => [
        splice(reply, at, 1, ""),
        ...JSON_MARKS.flatMap((mark) => [splice(reply, at, 1, mark), splice(reply, at, 0, mark)]),
      ]);
      return [
        ...changed,
        ...[...token.matchAll(/\\./g)].map((sequence) =>
          splice(reply, start + sequence.index, 1, ""),
        ),
      ];
    },
  );
}

/** Each mark of a heading, tag, fence or marker is dropped or doubled, and so is each closing one as a whole. */
function markupSlips(reply: string, from: number, to: number): string[] {
  const markup = reply.slice(from, to);
  const matches = [
    ...markup.matchAll(/\W/g),
    ...markup.matchAll(/<\/\w+>|<output>|```\w*|<<<.*>>>/g),
  ];
  return matches.flatMap(({ 0: mark, index }) =>
    droppedOrDoubled(reply, from + index, mark.length),
  );
}

function sectionSlips(format: string, reply: string, data: object): string[] {
  let at = 0;
  const slips = Object.entries(data).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    const opening = format === "xml_field" ? `<field name="${name}">` : `### ${name}\n`;
    const [from, start] = [at, reply.indexOf(text, reply.indexOf(opening, at) + opening.length)];
    at = start + text.length;
    return [
      ...markupSlips(reply, from, start),
      ...(typeof value === "string" ? [] : jsonSlips(reply, start, at)),
    ];
  });
  return [...slips, ...markupSlips(reply, at, reply.length)];
}

const yamlIn = (reply: string) => /^<<<BEGIN YAML>>>\n(.*\n)<<<END YAML>>>$/s.exec(reply)?.[1];

/** All that is outside a scalar's text is syntax, and so are its quotes, escapes and indentation. */
function yamlSlips(reply: string): string[] {
  const offset = reply.indexOf("\n") + 1;
  const isText = new Set<number>();
  visit(parseDocument(yamlIn(reply)!), {
    Scalar(_, { range, type }) {
      const [from, to] = [offset + range![0], offset + range![1]];
      const margin = type === "PLAIN" ? 0 : 1;
      for (let at = from + margin; at < to - margin; at++) isText.add(at);
      for (const { 0: syntax, index } of reply.slice(from, to).matchAll(/\n */g))
        for (let at = 0; at < syntax.length; at++) isText.delete(from + index + at);
    },
  });
  const marks = [...reply.matchAll(/\W/g)].filter(({ index }) => !isText.has(index));
  const escapes = [...reply.matchAll(/\\./g)].filter(({ 0: sequence }) => sequence === '\\"');
  return [
    ...marks.flatMap(({ index }) => droppedOrDoubled(reply, index)),
    ...escapes.map(({ index }) => splice(reply, index, 1, "")),
    ...markupSlips(reply, 0, offset),
    ...markupSlips(reply, reply.lastIndexOf("\n"), reply.length),
  ];
}

export function slipsOf(format: string, reply: string, data: object): string[] {
  if (format === "json") return [...new Set(jsonSlips(reply))];
  return [
    ...new Set(format === "yaml_literal" ? yamlSlips(reply) : sectionSlips(format, reply, data)),
  ];
}

/** YAML does not know the shape, so values are compared as the text that they were written as. */
function asText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asText);
  if (typeof value !== "object" || value === null)
    return String(value ?? "null").replace(/\s+/g, "") || "null";
  const entries = Object.entries(value).map(([key, item]) => [key, asText(item)]);
  return Object.fromEntries(entries.filter(([, item]) => item !== "null"));
}

function strictYaml(reply: string): unknown {
  return parse(yamlIn(reply) ?? "[", { schema: "failsafe", logLevel: "error" });
}

/** Whether a reply is a right way to write a value, as `[12]` is, though it came from `[1,2]`. No reader can tell. */
export function isWrittenFormOf(format: string, reply: string, data: unknown): boolean {
  const squeezed = (text: string) => text.replace(/\s+|\\(?=\/)/g, "");
  try {
    if (format === "json") return isDeepStrictEqual(JSON.parse(reply), data);
    if (format === "yaml_literal")
      return isDeepStrictEqual(asText(strictYaml(reply)), asText(data));
  } catch {
    return false;
  }
  return squeezed(write(format, data)) === squeezed(reply);
}
