// The `yaml_literal` format.

import { describeYaml } from "../../instructions/yaml.js";
import type { Format } from "../../parse/format.js";
import { JSON_AS_FALLBACK } from "../json/handling.js";
import { YamlReader } from "./reader.js";
import { writeYamlReply } from "./write.js";

export const yamlLiteral: Format = {
  describe: describeYaml,
  write: writeYamlReply,
  reader: (context) => new YamlReader(context),
  json: JSON_AS_FALLBACK,
};
