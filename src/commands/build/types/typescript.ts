// Writes shapes as TypeScript, in which no text of a prompt can become code.
import { type Definition, resolved, type Shape } from "../../../output/shape/shape.js";
import { printable } from "../../../project/printable.js";

export const literal = (value: unknown): string => printable(JSON.stringify(value));
export const propertyName = (name: string): string =>
  /^[\p{L}_$][\p{L}\p{Nd}_$]*$/u.test(name) ? name : literal(name);

/** Text as a doc comment. It can neither end the comment nor act as a tag such as `@ts-ignore`. */
export function docComment(text: string | undefined, indent = ""): string {
  if (!text?.trim()) return "";
  const lines = printable(text.trim().replaceAll("\r\n", "\n"))
    .replaceAll("*/", "*\\/")
    .replace(/(?<!\w)@/g, "\\@")
    .split("\n");
  return lines.length === 1
    ? `${indent}/** ${lines[0]} */\n`
    : `${indent}/**\n${lines.map((line) => `${indent} * ${line}`.trimEnd()).join("\n")}\n${indent} */\n`;
}

const SIMPLE = {
  any: "unknown",
  string: "string",
  integer: "number",
  number: "number",
  boolean: "boolean",
  null: "null",
};

/** The declaration of a result's type, followed by those of the named types in it. `claim` makes a name unique. */
export function resultDeclarations(
  name: string,
  root: Shape,
  comment: string,
  claim: (name: string) => string,
): string[] {
  const named = new Map<Definition, string>();

  function typeOf(shape: Shape, indent: string): string {
    switch (shape.kind) {
      case "enum":
        return shape.values.map(literal).join(" | ");
      case "union": {
        const options = shape.options.filter(
          (option) => shape.ensure !== "not_null" || resolved(option).kind !== "null",
        );
        return [...new Set(options.map((option) => typeOf(option, indent)))].join(" | ") || "never";
      }
      case "list": {
        const item = typeOf(shape.item, indent);
        const rest = /^\w+$/.test(item) ? `${item}[]` : `Array<${item}>`;
        const isClosed = shape.constraints?.maxItems === shape.prefix?.length;
        return shape.prefix
          ? `[${[...shape.prefix.map((member) => typeOf(member, indent)), ...(isClosed ? [] : [`...${rest}`])].join(", ")}]`
          : rest;
      }
      case "map":
        return `{ [key: string]: ${typeOf(shape.value, indent)} }`;
      case "ref":
        if (!named.has(shape.definition))
          named.set(shape.definition, claim(name + shape.definition.name));
        return named.get(shape.definition) as string;
      case "object": {
        const inner = `${indent}  `;
        const members = [...shape.fields].map(
          ([key, field]) =>
            `${docComment(field.description, inner)}${inner}${propertyName(key)}${field.ensure ? "" : "?"}: ${typeOf(field, inner)};\n`,
        );
        return `{\n${members.join("")}${shape.rest ? `${inner}[key: string]: unknown;\n` : ""}${indent}}`;
      }
      default:
        return SIMPLE[shape.kind];
    }
  }

  const declarations = [
    `${docComment([comment, root.description].filter(Boolean).join("\n"))}export type ${name} = ${typeOf(root, "")};`,
  ];
  for (const [{ target }, alias] of named)
    declarations.push(
      `${docComment(target.description)}export type ${alias} = ${typeOf(target, "")};`,
    );
  return declarations;
}
