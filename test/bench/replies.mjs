// The replies that the benchmark reads.
import { createAgent, field } from "slotwise";
import { stringify } from "yaml";

export const FORMATS = ["json", "flat_markdown", "hybrid", "xml_field", "yaml_literal"];

const need = (type) => field(type, undefined, true);
const SHAPES = {
  records: {
    items: [
      {
        id: need("int"),
        name: need("str"),
        price: need("float"),
        inStock: need("bool"),
        tags: need(["str"]),
      },
    ],
  },
  text: { text: need("str") },
};

const RECORD = {
  type: "object",
  required: ["id", "name", "price", "inStock", "tags"],
  properties: {
    id: { type: "integer" },
    name: { type: "string" },
    price: { type: "number" },
    inStock: { type: "boolean" },
    tags: { type: "array", items: { type: "string" } },
  },
};
export const RECORDS_SCHEMA = {
  type: "object",
  required: ["items"],
  properties: { items: { type: "array", items: RECORD } },
};

export const draftFor = (kind, format = "json") => createAgent().output(SHAPES[kind], { format });

/** Data whose compact JSON has about this many bytes. */
export function dataOf(kind, bytes) {
  if (kind === "text")
    return {
      text: "The quick brown fox jumps over the lazy dog, and runs on.\n".repeat(bytes / 59).trim(),
    };
  const record = (_, id) => ({
    id,
    name: `Product number ${id}`,
    price: id + 0.25,
    inStock: id % 2 === 0,
    tags: ["home", "sale"],
  });
  return { items: Array.from({ length: bytes / 92 }, record) };
}

export function written(format, data) {
  const [[name, value]] = Object.entries(data);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (format === "json") return JSON.stringify(data);
  if (format === "yaml_literal") return `<<<BEGIN YAML>>>\n${stringify(data)}<<<END YAML>>>`;
  if (format === "xml_field") return `<output>\n<field name="${name}">${text}</field>\n</output>`;
  return `### ${name}\n${format === "hybrid" && text !== value ? `\`\`\`json\n${text}\n\`\`\`` : text}`;
}

export const loosened = (json) =>
  json.replaceAll('"', "'").replaceAll("]", ",]").replaceAll("}", ",}");

export const chunked = (reply) => reply.match(/.{1,4}/gs);

export function streamed(draft, chunks) {
  const parser = draft.createStreamParser();
  for (const chunk of chunks) parser.push(chunk);
  return parser.end().data;
}
