import type { Format } from "../../reply/format.js";
import { describeXml } from "./describe.js";
import { XmlReader } from "./reader.js";
import { writeXml } from "./write.js";

export const xmlField: Format = {
  describe: describeXml,
  write: writeXml,
  reader: (context) => new XmlReader(context),
};
