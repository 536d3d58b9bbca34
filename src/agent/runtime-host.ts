// The host of `slotwise/runtime`, which throws on file access and on a JSON Schema that needs ajv.
import { type ErrorCode, fail } from "../core/errors.js";
import { excerpt, type JsonObject } from "../core/json.js";
import type { Host } from "../loader/host.js";
import { findUnenforcedKeyword, interpretSchema } from "../output/schema/interpret.js";
import type { Check } from "../output/shape/shape.js";

function refuse(code: ErrorCode, task: string, alternative: string): never {
  return fail(
    code,
    `slotwise/runtime cannot ${task}.`,
    `${alternative}, or import from "slotwise".`,
  );
}

function refusePromptFiles(): never {
  return refuse(
    "file-unreadable",
    "read prompt files",
    "Load a prompt that slotwise build has written",
  );
}

function compileSchema(schema: JsonObject): Check {
  const unenforced = findUnenforcedKeyword(schema);
  if (unenforced)
    refuse(
      "invalid-shape",
      `check ${excerpt(unenforced)} in a JSON Schema`,
      "Leave that keyword out, write the shape with a library such as Zod",
    );
  return interpretSchema(schema);
}

export const RUNTIME_HOST: Host = {
  compileSchema,
  readAttachment: () => refuse("file-unreadable", "read files", "Pass the bytes"),
  readDirectory: refusePromptFiles,
  loadPromptFile: refusePromptFiles,
};
