// Whether a file, and the way to it, is the same on both sides of a diff.
import { attempt } from "../../core/errors.js";
import type { Disk } from "../../loader/disk/disk.js";
import { onDisk } from "../../loader/disk/read.js";

export function isSameBytes(some: Uint8Array, others: Uint8Array): boolean {
  if (some.length !== others.length) return false;
  for (let index = 0; index < some.length; index++) if (some[index] !== others[index]) return false;
  return true;
}

/** What cannot be read on either side counts as changed. */
function holds(path: string, disk: Disk, test: () => boolean): boolean {
  const unreadable = (): void => {};
  return attempt(unreadable, () => onDisk(path, disk, test)) === true;
}

export function hasSameSize(path: string, old: Disk, now: Disk): boolean {
  return holds(path, now, () => old.size(path) === now.size(path));
}

export function isSameFile(path: string, old: Disk, now: Disk): boolean {
  return holds(path, now, () => {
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
