// Turns on what `slotwise/runtime` leaves out. The `slotwise` entry point and the command call this.
import { readDirectory } from "../files/directory.js";
import { openDocument } from "../files/document.js";
import { loadPrompt } from "../files/load.js";
import { diskAbility } from "../io/disk-ability.js";
import { localDisk as disk } from "../io/local-disk.js";
import { jsonSchemaCheck } from "../shape/ajv-check.js";
import { schemaAbility } from "../shape/schema-ability.js";
import { promptFileAbility } from "./load-file.js";

export function provideAbilities(): void {
  diskAbility.provide(disk);
  schemaAbility.provide(jsonSchemaCheck);
  promptFileAbility.provide({
    readDirectory,
    load: (source, syntax, context) =>
      loadPrompt(openDocument(source, syntax, { ...context, disk }), { ...context, disk }).assignments,
  });
}
