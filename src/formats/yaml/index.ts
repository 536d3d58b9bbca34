// The `yaml_literal` format.
import type { Format } from "../../reply/format.js";
import { JSON_IN_PLACE } from "../json/handling.js";
import { describeYaml } from "./describe.js";
import { YamlReader } from "./reader.js";
import { writeYaml } from "./write.js";

export const yamlLiteral: Format = {
  describe: describeYaml,
  write: writeYaml,
  reader: (context) => new YamlReader(context),
  json: JSON_IN_PLACE,
};
