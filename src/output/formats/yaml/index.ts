// The `yaml_literal` format.

import { describeYaml } from "../../instructions/yaml.js";
import type { Format } from "../../parse/format.js";
import { JSON_IN_PLACE } from "../json/handling.js";
import { YamlReader } from "./reader.js";
import { writeYaml } from "./write.js";

export const yamlLiteral: Format = {
  describe: describeYaml,
  write: writeYaml,
  reader: (context) => new YamlReader(context),
  json: JSON_IN_PLACE,
};
