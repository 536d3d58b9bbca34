// Tells whether a file has the same bytes, and the same real path, on both sides of a diff.
import { Buffer } from "node:buffer";
import { tryOrReport } from "../../core/errors.js";
import type { Disk } from "../../loader/disk/disk.js";
import { withFileErrors } from "../../loader/disk/read.js";

export function isSameBytes(some: Uint8Array, others: Uint8Array): boolean {
  return Buffer.compare(some, others) === 0;
}

/** Runs a comparison. A file that cannot be read on either side counts as changed. */
function compareSafely(path: string, disk: Disk, test: () => boolean): boolean {
  const unreadable = (): void => {};
  return tryOrReport(unreadable, () => withFileErrors(path, disk, test)) === true;
}

export function hasSameSize(path: string, old: Disk, now: Disk): boolean {
  return compareSafely(path, now, () => old.size(path) === now.size(path));
}

export function isSameFile(path: string, old: Disk, now: Disk): boolean {
  return compareSafely(path, now, () => {
    const kind = now.kindOf(path);
    if (kind !== old.kindOf(path)) return false;
    if (kind === undefined) return true;
    if (old.realPath(path) !== now.realPath(path)) return false;
    return (
      kind === "folder" ||
      (hasSameSize(path, old, now) && isSameBytes(old.read(path), now.read(path)))
    );
  });
}
