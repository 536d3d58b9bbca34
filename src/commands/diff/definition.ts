// Compares all that two versions of a prompt are made of.
//
// A request depends only on the loaded slots, the template files and what the caller passes. So
// every slot is written out and compared, whatever its name and whether or not a sample reaches it.

import { digest } from "../../core/digest.js";
import { isRecord } from "../../core/json.js";
import { toFileValue } from "../../loader/write.js";
import { byteCount } from "../../media/base64.js";
import { jsonSchemaCheck } from "../../output/schema/ajv-check.js";
import { DeclaredType } from "../../output/shape/declared-type.js";
import { readOutput } from "../../output/shape/output.js";
import { nodesOf } from "../../output/shape/shape.js";
import { compareText } from "../../project/collections.js";
import type { ProjectPrompt } from "../../project/project.js";
import { EXPECT } from "../../slots/definitions/expect.js";
import { META_SLOTS } from "../../slots/definitions/meta.js";
import type { Slot } from "../../slots/layer.js";
import { isCustomSlot } from "../../slots/names.js";
import { definitionOf } from "../../slots/table.js";
import { Tool, ToolGroup } from "../../tools/tools.js";
import { mapBranches } from "../../value/conditions.js";
import { TemplateSource } from "../../value/markers.js";
import { type Dict, data, dict, dictOf, type Entry, list, type Value } from "../../value/value.js";
import { valueToYamlLines } from "../../value/write-yaml.js";
import type { DefinitionChange } from "./change.js";
import { toHunks } from "./hunks.js";
import type { TemplateFile, TemplateReader } from "./templates/reader.js";

/** A prompt on one side of the diff. */
export interface SidePrompt extends ProjectPrompt {
  readonly templates?: TemplateReader;
}

/** A slot in both scopes, or a template file. */
export interface DefinitionPart {
  readonly text: string;
  /** Equal for two texts that mean the same, such as templates that differ in a comment. */
  readonly identity: string;
  /** A slot as a prompt file would have it: under `$name` for the agent, and `name` otherwise. */
  readonly slot?: Dict;
  /** Whether some requests get only some of it, as of a template, `$if` or tool group. */
  readonly isConditional?: boolean;
}

export interface PartChange {
  readonly name: string;
  readonly before?: DefinitionPart;
  readonly after?: DefinitionPart;
  /** Whether one request could show all of the change. */
  readonly mayBeShown: boolean;
}

const isValue = (thing: object): thing is Value => "kind" in thing && "dynamic" in thing;

const yamlOf = (value: Dict): string =>
  valueToYamlLines(value)
    .map(({ text }) => `${text}\n`)
    .join("");

const describeBytes = (base64: string): Value =>
  data(`${byteCount(base64)} bytes, hash ${digest(base64)}`);

/** Replaces the objects and templates that a value holds with what can be written as YAML. */
class Expander {
  readonly templates: TemplateFile[] = [];
  /** Whether an `$if` or a tool group was found. */
  hasCondition = false;
  readonly #reader: TemplateReader | undefined;
  readonly #templateAs: "text" | "identity";

  constructor(reader: TemplateReader | undefined, templateAs: "text" | "identity") {
    this.#reader = reader;
    this.#templateAs = templateAs;
  }

  expand(value: Value): Value {
    switch (value.kind) {
      case "data":
      case "text":
        return value;
      case "conditional":
        this.hasCondition = true;
        return mapBranches(value, (branch) => this.expand(branch));
      case "join":
        this.hasCondition = true;
        return value;
      case "list":
        return list(value.items.map((item) => this.expand(item)));
      case "dict":
        return dict(new Map([...value.entries].map(([name, entry]) => [name, this.#entry(entry)])));
      case "held":
        return this.#object(value.held);
      case "template": {
        const file = this.#reader?.open(value.source);
        if (!file) return value;
        this.templates.push(file);
        return { ...value, source: new TemplateSource({ text: file[this.#templateAs] }) };
      }
    }
  }

  #entry({ key, value }: Entry): Entry {
    return { key, value: this.expand(value) };
  }

  /** Writes any object by its own properties, so that a new kind or property is never missed. */
  #object(thing: unknown): Value {
    if (thing === null || typeof thing === "boolean" || typeof thing === "number")
      return data(thing);
    if (typeof thing !== "object" || thing instanceof RegExp) return data(String(thing));
    if (Array.isArray(thing)) return list(thing.map((item) => this.#object(item)));
    if (thing instanceof Tool) return this.expand(thing.declaration);
    if (thing instanceof DeclaredType) return this.expand(thing.source);
    if (isValue(thing)) return this.expand(thing);
    this.hasCondition ||= thing instanceof ToolGroup;
    const properties = Object.entries(thing).filter(([, member]) => member !== undefined);
    return dictOf(
      properties.map(([name, member]) => {
        const isMediaData = name === "data" && "mediaType" in thing && typeof member === "string";
        return [name, isMediaData ? describeBytes(member) : this.#object(member)];
      }),
    );
  }
}

/** Sorts options and arguments, whose order means nothing. A section's or a shape's keys stay. */
function sortUnordered(name: string, value: Value): Value {
  const { hasEntries, isText, holds } = definitionOf(name);
  if (value.kind !== "dict" || !hasEntries || isText || holds) return value;
  return dict(new Map([...value.entries].sort(([a], [b]) => compareText(a, b))));
}

/** A slot's value, followed by those of its flags that are set, such as `asTurns`. */
function entriesOf(
  key: string,
  name: string,
  slot: Slot | undefined,
  expander: Expander,
): [string, Value][] {
  if (!slot) return [];
  const { value, origin: _origin, ...flags } = slot;
  if (!value) return [[key, data(null)]];
  const written = toFileValue(
    expander.expand(sortUnordered(name, value)),
    definitionOf(name).holds !== undefined,
  );
  const setFlags = Object.entries(flags).filter(([, flag]) => flag);
  return [
    [key, written],
    ...setFlags.map(([flag]): [string, Value] => [`${key} (${flag})`, data(true)]),
  ];
}

/** A shape has several spellings, such as `int` and `{ $type: int }`. All compile to the same. */
function compiledOutput(value: Value | undefined): string | undefined {
  if (!value || value.dynamic) return undefined;
  const output = readOutput(value, jsonSchemaCheck);
  // The rules of a JSON Schema are in a function, so only its text can be compared.
  if ([...nodesOf(output.shape)].some(({ check, kind }) => check || kind === "ref"))
    return undefined;
  return JSON.stringify(output, (key, member: unknown) => {
    if (key === "origin") return undefined;
    if (member instanceof Map) return [...member];
    return isRecord(member)
      ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => compareText(a, b)))
      : member;
  });
}

function slotPart(
  name: string,
  { draft, templates }: SidePrompt,
): { part: DefinitionPart; templates: TemplateFile[] } {
  const agent = draft.layers.agent.get(name);
  const execution = draft.layers.execution.get(name);
  const writtenBy = (expander: Expander): Dict =>
    dictOf([
      ...entriesOf(`$${name}`, name, agent, expander),
      ...entriesOf(name, name, execution, expander),
    ]);
  const expander = new Expander(templates, "text");
  const slot = writtenBy(expander);
  const text = yamlOf(slot);
  const hasTemplate = expander.templates.length > 0;
  let identity = hasTemplate ? yamlOf(writtenBy(new Expander(templates, "identity"))) : text;
  if (name === "output" && !(agent && execution)) {
    const compiled = compiledOutput((agent ?? execution)?.value);
    if (compiled) identity = `${[...slot.entries.keys()]} ${compiled}`;
  }
  const isConditional = hasTemplate || expander.hasCondition;
  return { part: { text, identity, slot, isConditional }, templates: expander.templates };
}

function slotNames(version: SidePrompt | undefined): string[] {
  if (!version) return [];
  const { agent, execution } = version.draft.layers;
  const names = new Set([...agent.keys(), ...execution.keys()]);
  for (const { name } of [...META_SLOTS, EXPECT]) names.delete(name);
  return [...names];
}

/** The templates that a prompt's slots hold, without the files that those include. */
export function templatesOf(version: SidePrompt): TemplateFile[] {
  return version.templates
    ? slotNames(version).flatMap((name) => slotPart(name, version).templates)
    : [];
}

function partsOf(version: SidePrompt | undefined): Map<string, DefinitionPart> {
  if (!version) return new Map();
  const slots = slotNames(version).map((name) => ({ name, ...slotPart(name, version) }));
  const included = version.templates?.includedBy(slots.flatMap(({ templates }) => templates)) ?? [];
  return new Map([
    ...slots.map(({ name, part }) => [name, part] as const),
    ...included.map(({ name, text, identity }) => {
      const lines = text.endsWith("\n") ? text : `${text}\n\\ No line break at the end\n`;
      return [`template ${name}`, { text: lines, identity }] as const;
    }),
  ]);
}

/** Custom slots are sent in the order in which they were set. */
function changedOrder(before: SidePrompt | undefined, after: SidePrompt | undefined): PartChange[] {
  const orderOf = (own: SidePrompt | undefined, other: SidePrompt | undefined): DefinitionPart => {
    const shared = new Set(slotNames(other).filter(isCustomSlot));
    const text = slotNames(own)
      .filter((name) => shared.has(name))
      .map((name) => `${name}\n`)
      .join("");
    return { text, identity: text };
  };
  const old = orderOf(before, after);
  const now = orderOf(after, before);
  return old.text === now.text
    ? []
    : [{ name: "the order of slots", before: old, after: now, mayBeShown: false }];
}

/** Every slot and template file that differs between the two versions. */
export function changedParts(
  before: SidePrompt | undefined,
  after: SidePrompt | undefined,
): PartChange[] {
  const olds = partsOf(before);
  const nows = partsOf(after);
  const changes = [...new Set([...nows.keys(), ...olds.keys()])].flatMap((name): PartChange[] => {
    const old = olds.get(name);
    const now = nows.get(name);
    if (old?.identity === now?.identity) return [];
    const mayBeShown = [old, now].every((part) => !part || (part.slot && !part.isConditional));
    return [{ name, before: old, after: now, mayBeShown }];
  });
  return [...changes, ...changedOrder(before, after)];
}

const LONGEST_STEP = 40;

/** The lines of YAML that hold a line, such as `tools > name: warranty > tools`. */
function enclosingLines(lines: readonly string[], index: number): string {
  const indentOf = (line = ""): number => line.search(/\S/);
  const steps: string[] = [];
  let indent = indentOf(lines[index]);
  for (let at = index - 1; at >= 0 && indent > 0; at--) {
    const line = lines[at] as string;
    if (line.trim() === "" || indentOf(line) >= indent) continue;
    indent = indentOf(line);
    const step = line.trim().replace(/^- |:(?: \|-?)?$/g, "");
    steps.unshift([...step].slice(0, LONGEST_STEP).join(""));
  }
  return steps.join(" > ");
}

export function definitionChange({ name, before, after }: PartChange): DefinitionChange {
  const text = { before: before?.text ?? "", after: after?.text ?? "" };
  const isYaml = (before ?? after)?.slot !== undefined;
  return {
    name,
    diff: toHunks(text.before, text.after, isYaml ? enclosingLines : undefined),
    text,
  };
}
