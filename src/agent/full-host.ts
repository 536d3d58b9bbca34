// The host of `slotwise` and of the commands, which reads the local disk and compiles JSON Schema.
import { readDirectory } from "../loader/directory.js";
import { localDisk as disk } from "../loader/disk/local-disk.js";
import { readBytes } from "../loader/disk/read.js";
import { openDocument } from "../loader/document.js";
import type { Host } from "../loader/host.js";
import { loadPrompt } from "../loader/load-prompt.js";
import { fileNameOf } from "../media/media.js";
import { jsonSchemaCheck } from "../output/schema/ajv-check.js";

export const FULL_HOST: Host = {
  compileSchema: jsonSchemaCheck,

  readAttachment(pathOrUrl, limits) {
    const path = disk.resolve(pathOrUrl);
    return {
      filename: fileNameOf(path),
      bytes: readBytes(path, "attachmentBytes", { disk, limits }),
    };
  },

  readDirectory: (folder) => readDirectory(folder, FULL_HOST),

  loadPromptFile(source, syntax, context) {
    const withDisk = { ...context, disk };
    return loadPrompt(openDocument(source, syntax, withDisk), withDisk).assignments;
  },
};
