// Turns on what `slotwise/runtime` leaves out. The `slotwise` entry point and the command call this.
import { readDirectory } from "../loader/directory.js";
import { diskAbility } from "../loader/disk/disk-ability.js";
import { localDisk as disk } from "../loader/disk/local-disk.js";
import { openDocument } from "../loader/document.js";
import { loadPrompt } from "../loader/load.js";
import { jsonSchemaCheck } from "../output/schema/ajv-check.js";
import { schemaAbility } from "../output/schema/schema-ability.js";
import { promptFileAbility } from "./load-file.js";

export function provideAbilities(): void {
  diskAbility.provide(disk);
  schemaAbility.provide(jsonSchemaCheck);
  promptFileAbility.provide({
    readDirectory,
    load: (source, syntax, context) =>
      loadPrompt(openDocument(source, syntax, { ...context, disk }), { ...context, disk })
        .assignments,
  });
}
