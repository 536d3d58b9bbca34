import { eachDynamic, isPlaceholder, type Placeholder, type Value } from "../../text/value.js";

export function placeholdersIn(value: Value | undefined): Placeholder[] {
  const found: Placeholder[] = [];
  if (value) eachDynamic(value, (leaf) => leaf.kind === "text" && found.push(...leaf.parts.filter(isPlaceholder)));
  return found;
}
