// The two sides of a diff as disks, so that the same loader reads both and the checkout is never touched.
import { dirname, join, resolve, sep } from "node:path";
import type { Disk } from "./disk.js";
import { git, readBlobs, repositoryRoot, treeOf } from "./git.js";
import { localDisk } from "./read.js";

interface Blob {
  readonly id: string;
  readonly size: number;
  readonly isLink: boolean;
}

/** Files that prompts are likely to read are fetched together, since a process for each would be slow. */
const LIKELY_READ = /\.(?:ya?ml|json5?|md|txt|njk|j2|jinja2?|prompt)$/i;
const SMALL_BYTES = 64 * 1024;
const MOST_LINKS = 40;

const isSearched = (steps: readonly string[]): boolean =>
  steps.every((step) => !step.startsWith(".") && step !== "node_modules");

function below(folder: string, files: Iterable<string>): string[] {
  const start = folder.endsWith(sep) ? folder : folder + sep;
  return [...files]
    .filter((file) => file.startsWith(start))
    .map((file) => file.slice(start.length).split(sep))
    .filter(isSearched)
    .map((steps) => steps.join("/"))
    .sort();
}

const entriesOf = (output: Buffer): string[] => output.toString().split("\0").filter(Boolean);

/** The working tree, without what git ignores and so could never have been at the ref. */
export function workingDisk(): Disk {
  const root = resolve(repositoryRoot());
  const files = new Set(
    entriesOf(git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"], root)).map((file) =>
      join(root, file),
    ),
  );
  return { ...localDisk, list: (folder) => below(localDisk.realPath(folder), files) };
}

/** The repository of the working directory, as it was at a ref. */
export function diskAtRef(ref: string): Disk {
  const root = resolve(repositoryRoot());
  const tree = treeOf(ref);
  const blobs = new Map<string, Blob>();
  const folders = new Set([root]);
  for (const entry of entriesOf(git(["ls-tree", "-r", "-t", "-l", "-z", tree], root))) {
    const tab = entry.indexOf("\t");
    const [mode, type, id = "", size] = entry.slice(0, tab).split(/ +/);
    const path = join(root, entry.slice(tab + 1));
    if (type === "blob") blobs.set(path, { id, size: Number(size), isLink: mode === "120000" });
    else folders.add(path);
  }
  const likely = [...blobs].filter(
    ([path, { size, isLink }]) => isLink || (size <= SMALL_BYTES && LIKELY_READ.test(path)),
  );
  const contents = readBlobs([...new Set(likely.map(([, { id }]) => id))], root);
  const contentOf = ({ id }: Blob): Buffer => contents.get(id) ?? (readBlobs([id], root).get(id) as Buffer);

  function follow(path: string, links = 0): string | undefined {
    if (folders.has(path) || blobs.get(path)?.isLink === false) return path;
    // What is outside the repository has no history, and is the same on both sides.
    if (!localDisk.stepsFrom(root, path)) return localDisk.kindOf(path) && localDisk.realPath(path);
    const parent = links < MOST_LINKS ? follow(dirname(path), links) : undefined;
    const direct = parent && join(parent, path.slice(dirname(path).length));
    const link = direct ? blobs.get(direct) : undefined;
    if (parent && link?.isLink) return follow(resolve(parent, contentOf(link).toString()), links + 1);
    return direct && direct !== path ? follow(direct, links + 1) : undefined;
  }

  function realPath(path: string): string {
    const real = follow(path);
    if (real === undefined) throw Object.assign(new Error("it is not at that ref"), { code: "ENOENT" });
    return real;
  }

  function onBlob<T>(path: string, inTree: (blob: Blob) => T, outside: (path: string) => T): T {
    const real = realPath(path);
    if (folders.has(real)) throw new Error("it is a folder");
    const blob = blobs.get(real);
    return blob ? inTree(blob) : outside(real);
  }

  return {
    ...localDisk,
    realPath,
    kindOf(path) {
      const real = follow(path);
      return real === undefined
        ? undefined
        : blobs.has(real)
          ? "file"
          : folders.has(real)
            ? "folder"
            : localDisk.kindOf(real);
    },
    size: (path) => onBlob(path, ({ size }) => size, localDisk.size),
    read: (path) => onBlob<Uint8Array>(path, contentOf, localDisk.read),
    list: (folder) => below(realPath(folder), blobs.keys()),
  };
}
