// The host of `slotwise` and of the commands, which reads the local disk and compiles JSON Schema.
import { withoutUndefined } from "../core/json.js";
import { readDirectory } from "../loader/directory.js";
import { defaultRoot } from "../loader/disk/confine.js";
import { localDisk as disk } from "../loader/disk/local-disk.js";
import { readBytes } from "../loader/disk/read.js";
import { openDocument } from "../loader/document.js";
import type { Host } from "../loader/host.js";
import { loadPrompt } from "../loader/load-prompt.js";
import { fileNameOf } from "../media/media.js";
import { jsonSchemaCheck } from "../output/schema/ajv-check.js";
import { LABELS_SLOT, type LabelsFile } from "../slots/definitions/labels.js";
import { fromCode } from "../value/from-code.js";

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
    const document = openDocument(source, syntax, withDisk);
    const { assignments, labels } = loadPrompt(document, withDisk);
    if (!labels) return assignments;
    const from = document.path;
    const root =
      context.root === undefined ? from && defaultRoot(from, disk) : disk.resolve(context.root);
    const file: LabelsFile = withoutUndefined({ path: labels.path, from, root });
    const { limits } = context;
    const value = fromCode(file, {
      name: LABELS_SLOT,
      as: "sealed",
      limits,
      origin: labels.origin,
    });
    return [...assignments, { scope: "execution", name: LABELS_SLOT, path: [], value }];
  },
};
