import type { Format } from "../../reply/format.js";
import { describeYaml } from "./describe.js";
import { YamlReader } from "./reader.js";
import { writeYaml } from "./write.js";

export const yamlLiteral: Format = {
  describe: describeYaml,
  write: writeYaml,
  reader: (context) => new YamlReader(context),
};
