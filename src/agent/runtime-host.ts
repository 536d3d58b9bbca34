// The host of `slotwise/runtime`, which throws on file access and on compiling a JSON Schema.
import { type ErrorCode, fail } from "../core/errors.js";
import type { Host } from "../loader/host.js";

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

export const RUNTIME_HOST: Host = {
  compileSchema: () =>
    refuse(
      "invalid-shape",
      "compile a JSON Schema",
      "Write the shape in field notation or with a library such as Zod",
    ),
  readAttachment: () => refuse("file-unreadable", "read files", "Pass the bytes"),
  readDirectory: refusePromptFiles,
  loadPromptFile: refusePromptFiles,
};
