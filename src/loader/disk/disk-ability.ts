// The disk, for the parts of the library that are also in `slotwise/runtime`.
import { Ability } from "../../core/ability.js";
import type { Disk } from "./disk.js";

export const diskAbility = new Ability<Disk>(
  "file-unreadable",
  "read files",
  "Pass the text or the bytes",
);
