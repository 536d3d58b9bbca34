// Whether a file is the same on both sides of a diff.
import { attempt } from "../../core/errors.js";
import type { Disk } from "../../io/disk.js";
import { onDisk } from "../../io/read.js";

export function isSameBytes(some: Uint8Array, others: Uint8Array): boolean {
  return some.length === others.length && some.every((byte, index) => byte === others[index]);
}

export function isSameFile(path: string, old: Disk, now: Disk): boolean {
  const compare = (): boolean => {
    const kind = now.kindOf(path);
    if (kind !== old.kindOf(path)) return false;
    if (kind !== "file") return true;
    return old.size(path) === now.size(path) && isSameBytes(old.read(path), now.read(path));
  };
  const unreadable = (): void => {};
  return attempt(unreadable, () => onDisk(path, now, compare)) === true;
}
