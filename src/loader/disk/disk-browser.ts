// The disk of a browser, which has none.
import { fail } from "../../core/errors.js";
import type { Disk } from "./disk.js";

const unavailable = (): never =>
  fail(
    "file-unreadable",
    "There is no file system in a browser.",
    "Fetch the file, and pass its text or bytes.",
  );

export const disk: Disk = {
  resolve: unavailable,
  folderOf: unavailable,
  stepsFrom: unavailable,
  realPath: unavailable,
  kindOf: unavailable,
  size: unavailable,
  read: unavailable,
  entries: unavailable,
};
