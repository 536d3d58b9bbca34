// Apart from `read.ts`, so that importing `slotwise/runtime` loads none of Node's modules.
import { disk } from "#disk";
import type { Disk } from "./disk.js";

export const localDisk: Disk = disk;
