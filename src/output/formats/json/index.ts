// The `json` format. A valid reply is read by `valid-json.ts`. Any other goes to `reader.ts`, which
// finds the JSON among the prose and repairs its syntax with `repairing-parser.ts`.

import { describeJson, jsonReminder } from "../../instructions/json.js";
import type { Format } from "../../parse/format.js";
import { writeJsonReply } from "../write-value.js";
import { JSON_AS_ASKED } from "./handling.js";
import { JsonReader } from "./reader.js";

export const json: Format = {
  describe: describeJson,
  remind: jsonReminder,
  write: writeJsonReply,
  reader: (context) => new JsonReader(context),
  json: JSON_AS_ASKED,
};
