import type { Format } from "../../reply/format.js";
import { describeXml } from "./describe.js";
import { XmlReader } from "./reader.js";

export const xmlField: Format = {
  describe: describeXml,
  reader: (context) => new XmlReader(context),
};
