// A disk that asks once about each path, for a command that loads many prompts with the same parents.
import { remembered } from "../core/remembered.js";
import type { Disk } from "../loader/disk/disk.js";

/** Larger files are not kept, so that a search does not hold every data file of a repository. */
const LARGEST_KEPT = 64 * 1024;

export function cachedDisk(disk: Disk): Disk {
  const stepsBelow = remembered((folder) => remembered((path) => disk.stepsFrom(folder, path)));
  return {
    ...disk,
    stepsFrom: (folder, path) => stepsBelow(folder)(path),
    realPath: remembered(disk.realPath),
    kindOf: remembered(disk.kindOf),
    size: remembered(disk.size),
    read: remembered(disk.read, (bytes) => bytes.length <= LARGEST_KEPT),
  };
}
