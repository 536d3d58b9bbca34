// The TypeScript type of a prompt's arguments.
import type { Argument, Arguments } from "../../../project/arguments.js";
import { propertyName } from "./typescript.js";

/** Anything but `undefined`, which would leave the placeholder unfilled. */
export const VALUE_TYPE = "type Value = string | number | boolean | object | null;";

export function argumentsType(root: Arguments): string {
  return root.members.size > 0 || root.isOpen
    ? typeOf(root, "", root.isOpen)
    : "Record<string, never>";
}

function typeOf({ members }: Argument, indent: string, isOpen: boolean): string {
  if (members.size === 0 && !isOpen) return "Value";
  const lines = [...members].map(
    ([name, member]) =>
      `${indent}  ${propertyName(name)}${member.isRequired ? "" : "?"}: ${typeOf(member, `${indent}  `, false)};\n`,
  );
  return `{\n${lines.join("")}${isOpen ? `${indent}  [templateVariable: string]: unknown;\n` : ""}${indent}}`;
}
