// The rules that Zod enforces but leaves out of its JSON Schema, and out of its messages.
import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { JsonObject } from "../../core/json.js";
import { CONSTRAINT_KEYWORDS } from "../instructions/constraints.js";

interface Definition {
  readonly type?: string;
  readonly protocol?: RegExp;
  readonly hostname?: RegExp;
  readonly checks?: readonly Zod[];
  readonly in?: Zod;
  readonly out?: Zod & StandardJSONSchemaV1;
  readonly transform?: unknown;
}

interface Zod {
  readonly _zod: { readonly def: Definition };
}

/** Zod's own test of a host name is long, and says only that it is one. */
const LONGEST_HOST_PATTERN = 60;

function urlRules({ protocol, hostname }: Definition): string[] {
  const host =
    hostname &&
    (hostname.source.length > LONGEST_HOST_PATTERN
      ? "a domain name"
      : `a host matching ${hostname.source}`);
  return [...(protocol ? [`a scheme matching ${protocol.source}`] : []), ...(host ? [host] : [])];
}

/** In `z.string().pipe(z.email())` the second schema sees the reply's own value. After a transform it does not. */
function pipedRules({ type, in: first, out, transform }: Definition): JsonObject {
  const kind = first?._zod.def.type;
  if (
    type !== "pipe" ||
    transform ||
    !out ||
    kind !== out._zod.def.type ||
    (kind !== "string" && kind !== "number")
  )
    return {};
  const schema =
    out["~standard"].jsonSchema?.input({ target: "draft-2020-12", libraryOptions: ZOD_OPTIONS }) ??
    {};
  const told = [...CONSTRAINT_KEYWORDS, "allOf", "description"];
  return Object.fromEntries(
    Object.entries(schema).filter(([key]) => told.includes(key)),
  ) as JsonObject;
}

function addRules({ zodSchema, jsonSchema }: { zodSchema: Zod; jsonSchema: JsonObject }): void {
  const { def } = zodSchema._zod;
  const ofUrl = [def, ...(def.checks ?? []).map((check) => check._zod.def)].flatMap(urlRules);
  const rules = {
    ...pipedRules(def),
    ...(ofUrl.length > 0 ? { description: `with ${[...new Set(ofUrl)].join(" and ")}` } : {}),
  };
  if (Object.keys(rules).length > 0) jsonSchema.allOf = [jsonSchema.allOf ?? [], rules].flat();
}

/** For Zod's conversion to JSON Schema. */
export const ZOD_OPTIONS: Record<string, unknown> = { override: addRules };

interface ZodIssue extends StandardSchemaV1.Issue {
  readonly note?: string;
  readonly pattern?: string;
  /** The issues of each member of a union. */
  readonly errors?: readonly (readonly ZodIssue[])[];
}

/** "Invalid URL" and a union's "Invalid input" do not say what would do. */
export function messageOfIssue({ message, note, pattern, errors }: ZodIssue): string {
  if (note && pattern) return `${message} (${note}: must match ${pattern})`;
  const placed = ({ path = [], message: own }: ZodIssue): string =>
    [path.join("."), own].filter(Boolean).join(": ");
  const ways = [
    ...new Set(
      Array.isArray(errors) ? errors.flatMap(([first]) => (first ? placed(first) : [])) : [],
    ),
  ];
  return ways.length > 0 ? `${message}; put one of these right: ${ways.join(" | ")}` : message;
}
