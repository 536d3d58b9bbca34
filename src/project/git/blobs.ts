// Reads the files of a git tree as a checkout would write them. It starts few processes, and makes
// a partial clone fetch only the files that are read.
import { fail } from "../../core/errors.js";
import { git, splitRecords, tryGit } from "./git.js";

export interface Blob {
  readonly id: string;
  /** The path from the repository's root. */
  readonly name: string;
  readonly isLink: boolean;
}

/** Files that prompts are likely to use are read in one batch, since a process for each is slow. */
const LIKELY_READ = /\.(?:ya?ml|json5?|md|txt|njk|j2|jinja2?|prompt)$/i;
const MAX_BATCHED_BYTES = 64 * 1024;
/** Attributes by which a checkout differs from the blob in more than its line ends. */
const REWRITING_ATTRIBUTES = ["filter", "ident", "working-tree-encoding"];
/** For this many files, a process for each is quicker than preparing a batch. */
const MAX_SINGLE_READS = 3;

/** A reader for these blobs of one repository. */
export function blobReader(root: string, blobs: readonly Blob[]): (blob: Blob) => Buffer {
  const contents = new Map<string, Buffer>();
  let reads = 0;
  return (blob) => {
    const cached = contents.get(blob.name);
    if (cached) return cached;
    reads++;
    if (reads === MAX_SINGLE_READS + 1 && !isPartialClone(root))
      for (const [name, content] of readLikely(blobs, root)) contents.set(name, content);
    const content = contents.get(blob.name) ?? readOne(blob, root);
    contents.set(blob.name, content);
    return content;
  };
}

/** A partial clone downloads a blob even when it is only asked for the size. */
function isPartialClone(root: string): boolean {
  const pattern = String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`;
  return tryGit(["config", "--get-regexp", pattern], root).output !== undefined;
}

function readOne({ id, name, isLink }: Blob, root: string): Buffer {
  const form = isLink ? ["blob"] : ["--filters", `--path=${name}`];
  const { output, reason } = tryGit(["cat-file", ...form, id], root);
  const fix =
    "Check its filters in .gitattributes; a partial clone must be able to reach its remote.";
  return output ?? fail("git-failed", `git cannot give ${name} as it was: ${reason}.`, fix);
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
  const small = sized.filter(({ size }) => size <= MAX_BATCHED_BYTES);
  const output = git(["cat-file", "--batch"], root, idLines(small));
  let end = -1;
  // Each blob comes as a header line, its bytes, and a line break.
  for (const { name, size } of small) {
    const start = output.indexOf("\n", end + 1) + 1;
    end = start + size;
    yield [name, output.subarray(start, end)];
  }
}

/** A batch gives raw blobs, so files that a checkout rewrites must be read one by one. */
function withoutRewritten(blobs: readonly Blob[], root: string): Blob[] {
  const names = blobs.map(({ name }) => `${name}\0`).join("");
  // Each answer is three records: the path, the attribute and its value.
  const records = splitRecords(
    git(["check-attr", "-z", "--stdin", ...REWRITING_ATTRIBUTES], root, names),
  );
  const isSet = (value: string | undefined): boolean =>
    value !== "unspecified" && value !== "unset";
  const rewritten = new Set(
    records.filter((_, index) => index % 3 === 0 && isSet(records[index + 2])),
  );
  return blobs.filter(({ name }) => !rewritten.has(name));
}
