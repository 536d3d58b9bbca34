// The interface through which all files are read, so that a git ref can take the place of a disk.

export interface FolderEntry {
  readonly name: string;
  readonly kind: "file" | "folder" | "link";
}

/** The file system as loaders see it. Paths are absolute unless a method says otherwise. */
export interface Disk {
  /** An absolute path, from a file URL or a path relative to `base` or the working directory. */
  resolve(path: string | URL, base?: string): string;
  folderOf(path: string): string;
  /** The steps from `folder` down to `path`, or `undefined` where it is not inside. */
  stepsFrom(folder: string, path: string): string[] | undefined;
  /** The path with every link followed. */
  realPath(path: string): string;
  /** What is at the path, links followed; `undefined` where nothing is. */
  kindOf(path: string): "file" | "folder" | undefined;
  size(path: string): number;
  read(path: string): Uint8Array;
  /** What is directly in a folder. */
  entries(folder: string): FolderEntry[];
  /** What messages call a path outside the working directory. The default is the path itself. */
  nameOutside?(path: string): string;
}
