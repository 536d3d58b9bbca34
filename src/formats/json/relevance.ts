import { Bare, isRawObject, type Raw } from "../../reply/raw.js";
import { objectsOf, type ReadEmbedded } from "../../reply/recognize.js";
import { alternatives, type Shape } from "../../shape/shape.js";

const hasFields = (shape: Shape): boolean =>
  alternatives(shape).some((option) => option.kind === "object" && option.fields.size > 0);

/** Whether a value has something of the shape, or is only other JSON in the reply. */
export function isRelevant(shape: Shape, raw: Raw, readEmbedded: ReadEmbedded): boolean {
  return alternatives(shape).some((option) => {
    if (option.kind === "any") return true;
    if (option.kind === "list") {
      if (Array.isArray(raw) && (raw.length === 0 || !hasFields(option.item))) return true;
      return objectsOf(option.item, raw, readEmbedded).length > 0;
    }
    if (hasFields(option)) return objectsOf(option, raw, readEmbedded).length > 0;
    return (option.kind === "map" || option.kind === "object") && isRawObject(raw) && Object.keys(raw).length > 0;
  });
}

/** Whether a value could be brackets in prose, such as `[2]`, `[the atlas]` or `{}`. */
export function couldBeProse(raw: Raw, startsQuoted: boolean | undefined): boolean {
  if (!Array.isArray(raw)) return startsQuoted !== true;
  const isWords = (item: Raw | undefined): boolean => item instanceof Bare && typeof item.value === "string";
  return startsQuoted !== true && (isWords(raw[0]) || (raw.length < 2 && typeof raw[0] !== "object"));
}

/** Whether a value is set apart from the sentences around it. */
export function standsAlone(before: string, after: string): boolean {
  return (
    /(?:^|[\n:：=>]|```\w*)[ \t*`]*$/.test(before.slice(-40)) && /^[ \t.。;*]*(?:$|[\r\n`<])/.test(after.slice(0, 40))
  );
}
