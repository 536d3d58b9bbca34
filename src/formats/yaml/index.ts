import type { Format } from "../../reply/format.js";
import { describeYaml } from "./describe.js";
import { YamlReader } from "./reader.js";

export const yamlLiteral: Format = {
  describe: describeYaml,
  reader: (context) => new YamlReader(context),
};
