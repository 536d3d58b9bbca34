// The `xml_field` format.

import { describeXml } from "../../instructions/xml.js";
import type { Format } from "../../parse/format.js";
import { JSON_IN_PLACE } from "../json/handling.js";
import { XmlReader } from "./reader.js";
import { writeXml } from "./write.js";

export const xmlField: Format = {
  describe: describeXml,
  write: writeXml,
  reader: (context) => new XmlReader(context),
  json: JSON_IN_PLACE,
};
