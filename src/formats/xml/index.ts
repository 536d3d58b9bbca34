// The `xml_field` format.
import type { Format } from "../../reply/format.js";
import { JSON_IN_PLACE } from "../json/handling.js";
import { describeXml } from "./describe.js";
import { XmlReader } from "./reader.js";
import { writeXml } from "./write.js";

export const xmlField: Format = {
  describe: describeXml,
  write: writeXml,
  reader: (context) => new XmlReader(context),
  json: JSON_IN_PLACE,
};
