// Notices changes to the files that a project has read.
import { watchFile } from "node:fs";
import debounce from "lodash-es/debounce.js";
import type { Disk } from "../loader/disk/disk.js";
import { localDisk } from "../loader/disk/local-disk.js";

const POLL_MS = 150;

/**
 * The local disk, which calls `onChange` whenever a file that was read from it changes. It polls,
 * so it follows editors that save by renaming, and files that do not exist yet.
 */
export function watchedDisk(onChange: () => void): Disk {
  const seen = new Set<string>();
  const notify = debounce(onChange, POLL_MS);

  function watch(path: string): string {
    if (!seen.has(path) && localDisk.kindOf(path) !== "folder") {
      watchFile(path, { interval: POLL_MS }, (now, before) => {
        if (now.ctimeMs !== before.ctimeMs) notify();
      });
    }
    seen.add(path);
    return path;
  }

  // The loader asks for the size or the real path of every file before it reads it.
  return {
    ...localDisk,
    size: (path) => localDisk.size(watch(path)),
    realPath: (path) => localDisk.realPath(watch(path)),
  };
}
