// The `xml_field` format: a `<field>` tag for each field, whose text is raw and never escaped.

import type { Json } from "../../../core/json.js";
import { describeXml } from "../../instructions/xml.js";
import type { Format } from "../../parse/format.js";
import type { Shape } from "../../shape/shape.js";
import { JSON_AS_FALLBACK } from "../json/handling.js";
import { writeSections } from "../sections/write.js";
import { XmlReader } from "./reader.js";

function writeXml(shape: Shape, value: Json): string {
  const fields = writeSections(shape, value, "bare").map(
    ({ name, text }) => `<field name="${name}">${text}</field>`,
  );
  return ["<output>", ...fields, "</output>"].join("\n");
}

export const xmlField: Format = {
  describe: describeXml,
  write: writeXml,
  reader: (context) => new XmlReader(context),
  json: JSON_AS_FALLBACK,
};
