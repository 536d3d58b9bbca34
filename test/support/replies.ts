import { expect } from "vitest";
import { stringify } from "yaml";

export const FORMATS = ["json", "flat_markdown", "hybrid", "xml_field", "yaml_literal"] as const;

export const outcome = (result: any) =>
  result.ok ? { data: result.data } : { error: result.error.code };

/** A reply as a model that follows the instructions would write it. */
export function write(format: string, data: any): string {
  const entries = Object.entries(data);
  const text = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  if (format === "json") return JSON.stringify(data, undefined, 1);
  if (format === "yaml_literal")
    return `<<<BEGIN YAML>>>\n${stringify(data, { aliasDuplicateObjects: false })}<<<END YAML>>>`;
  if (format === "xml_field")
    return `<output>\n${entries.map(([name, value]) => `<field name="${name}">${text(value)}</field>\n`).join("")}</output>`;
  const body = (value: unknown) =>
    format === "hybrid" && typeof value !== "string"
      ? `\`\`\`json\n${text(value)}\n\`\`\``
      : text(value);
  return entries.map(([name, value]) => `### ${name}\n${body(value)}`).join("\n\n");
}

export function chunksOf(reply: string, sizes: readonly number[]): string[] {
  const chunks: string[] = [];
  for (let at = 0; at < reply.length; at += chunks.at(-1)!.length)
    chunks.push(reply.slice(at, at + sizes[chunks.length % sizes.length]!));
  return chunks;
}

function stringsIn(value: any, path = ""): [string, string][] {
  if (typeof value === "string") return value === "" ? [] : [[path, value]];
  if (Array.isArray(value))
    return value.flatMap((item, index) => stringsIn(item, `${path}[${index}]`));
  const step = (key: string) =>
    key === "" || /[.[\]]/.test(key) ? `[${JSON.stringify(key)}]` : path === "" ? key : `.${key}`;
  return Object.entries(value && typeof value === "object" ? value : {}).flatMap(([key, item]) =>
    stringsIn(item, path + step(key)),
  );
}

/** Streams a reply, and checks that the result is `parse`'s and that the deltas add up to it. */
export function expectSameStreamed(execution: any, reply: string, sizes: readonly number[]) {
  const parser = execution.createStreamParser();
  const early = chunksOf(reply, sizes).flatMap((chunk) => parser.push(chunk));
  const result = parser.end();
  expect(outcome(result)).toEqual(outcome(execution.parse(reply)));
  const events = [...early, ...result.events];
  if (result.ok) {
    const texts = new Map<string, string>();
    for (const event of events) {
      if (event.type === "reset") texts.clear();
      if (event.type === "delta")
        texts.set(event.path, (texts.get(event.path) ?? "") + event.delta);
    }
    expect(texts).toEqual(new Map(stringsIn(result.data)));
    expect(parser.partial).toEqual(result.data);
  }
  return { early, events };
}
