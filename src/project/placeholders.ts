// Lists the placeholders of a value.
import {
  eachDynamic,
  isPlaceholder,
  type Placeholder,
  type Text,
  type Value,
} from "../value/value.js";

export function placeholdersIn(value: Value | undefined): Placeholder[] {
  const texts: Text[] = [];
  if (value) eachDynamic(value, (leaf) => leaf.kind === "text" && texts.push(leaf));
  return texts.flatMap(({ parts }) => parts.filter(isPlaceholder));
}
