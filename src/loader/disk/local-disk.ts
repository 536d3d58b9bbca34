// The machine's own disk. package.json maps `#disk` to `disk-node.ts` or to `disk-browser.ts`.
import { disk } from "#disk";
import type { Disk } from "./disk.js";

export const localDisk: Disk = disk;
