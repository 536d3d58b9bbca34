// The `json` format.

import { describeJson, remindOfJson } from "../../instructions/json.js";
import type { Format } from "../../parse/format.js";
import { JSON_AS_ASKED } from "./handling.js";
import { JsonReply } from "./reply.js";
import { writeJson } from "./write.js";

export const json: Format = {
  describe: describeJson,
  remind: remindOfJson,
  write: writeJson,
  reader: (context) => new JsonReply(context),
  json: JSON_AS_ASKED,
};
