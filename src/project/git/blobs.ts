// Reads the files of a git tree as a checkout would write them, with few processes and no needless fetch.
import { fail } from "../../core/errors.js";
import { git, recordsOf, tryGit } from "./git.js";

export interface Blob {
  readonly id: string;
  /** The path from the repository's root. */
  readonly name: string;
  readonly isLink: boolean;
}

/** Files that prompts are likely to read are fetched together, since a process for each would be slow. */
const LIKELY_READ = /\.(?:ya?ml|json5?|md|txt|njk|j2|jinja2?|prompt)$/i;
const SMALL_BYTES = 64 * 1024;
/** Attributes by which a checkout differs from the blob in more than its line ends. */
const REWRITING = ["filter", "ident", "working-tree-encoding"];
/** Up to here, a process for each file is quicker than preparing a batch. */
const FEW_READS = 3;

/** A reader for these blobs of one repository. */
export function blobReader(root: string, blobs: readonly Blob[]): (blob: Blob) => Buffer {
  const contents = new Map<string, Buffer>();
  let reads = 0;
  return (blob) => {
    if (!contents.has(blob.name) && ++reads === FEW_READS + 1 && !isPartialClone(root))
      for (const [name, content] of readLikely(blobs, root)) contents.set(name, content);
    const content = contents.get(blob.name) ?? readOne(blob, root);
    contents.set(blob.name, content);
    return content;
  };
}

/** Such a clone downloads each blob that is so much as measured. */
function isPartialClone(root: string): boolean {
  const pattern = String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`;
  return tryGit(["config", "--get-regexp", pattern], root).output !== undefined;
}

function readOne({ id, name, isLink }: Blob, root: string): Buffer {
  const { output, complaint } = tryGit(
    ["cat-file", ...(isLink ? ["blob"] : ["--filters", `--path=${name}`]), id],
    root,
  );
  const fix =
    "Check its filters in .gitattributes; a partial clone must be able to reach its remote.";
  return output ?? fail("git-failed", `git cannot give ${name} as it was: ${complaint}.`, fix);
}

function* readLikely(
  blobs: readonly Blob[],
  root: string,
): Generator<[name: string, content: Buffer]> {
  const likely = withoutRewritten(
    blobs.filter(({ name, isLink }) => isLink || LIKELY_READ.test(name)),
    root,
  );
  const idLines = (some: readonly Blob[]): string => some.map(({ id }) => `${id}\n`).join("");
  const sizes = git(["cat-file", "--batch-check=%(objectsize)"], root, idLines(likely))
    .toString()
    .split("\n");
  const sized = likely.map((blob, index) => ({ ...blob, size: Number(sizes[index]) }));
  const small = sized.filter(({ size }) => size <= SMALL_BYTES);
  const output = git(["cat-file", "--batch"], root, idLines(small));
  let end = -1;
  // Each blob comes as a line about it, its bytes, and a line break.
  for (const { name, size } of small) {
    const start = output.indexOf("\n", end + 1) + 1;
    end = start + size;
    yield [name, output.subarray(start, end)];
  }
}

function withoutRewritten(blobs: readonly Blob[], root: string): Blob[] {
  const names = blobs.map(({ name }) => `${name}\0`).join("");
  // Each answer is three records: the path, the attribute and its value.
  const records = recordsOf(git(["check-attr", "-z", "--stdin", ...REWRITING], root, names));
  const isSet = (value: string | undefined): boolean =>
    value !== "unspecified" && value !== "unset";
  const rewritten = new Set(
    records.filter((_, index) => index % 3 === 0 && isSet(records[index + 2])),
  );
  return blobs.filter(({ name }) => !rewritten.has(name));
}
