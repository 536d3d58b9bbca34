// Runs git.
import { spawnSync } from "node:child_process";
import { fail } from "../core/errors.js";

function spawn(args: readonly string[], cwd?: string, input?: string): { output?: Buffer; complaint: string } {
  const { status, stdout, stderr, error } = spawnSync("git", args, { cwd, input, maxBuffer: 2 ** 31 - 1 });
  if (error) fail("git-failed", `git could not be run: ${error.message}.`, "Install git, and put it on the PATH.");
  return { output: status === 0 ? stdout : undefined, complaint: stderr.toString().trim().split("\n")[0] ?? "" };
}

export function git(args: readonly string[], cwd: string, input?: string): Buffer {
  const { output, complaint } = spawn(args, cwd, input);
  return output ?? fail("git-failed", `git ${args[0]} failed: ${complaint}.`, "Check the repository with git status.");
}

export function repositoryRoot(): string {
  const { output, complaint } = spawn(["rev-parse", "--show-toplevel"]);
  return (
    output?.toString().replace(/\n$/, "") ??
    fail(
      "git-failed",
      `A comparison with a ref needs a git repository, and git says: ${complaint}.`,
      "Run it inside one.",
    )
  );
}

/** The id of a ref's tree, or `undefined` where there is no such ref. */
function findTree(ref: string): string | undefined {
  return spawn(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`])
    .output?.toString()
    .trim();
}

export const isRef = (name: string): boolean => findTree(name) !== undefined;

export function treeOf(ref: string): string {
  return findTree(ref) ?? fail("git-failed", `There is no git ref named "${ref}".`, fixForRef(ref));
}

function fixForRef(ref: string): string {
  if (ref === "HEAD") return "Make a first commit.";
  if (ref.includes(".."))
    return 'Give one ref, such as "$(git merge-base main HEAD)"; the other side is the working tree.';
  return "Check its spelling; in a shallow clone, fetch it first.";
}

/** The contents of many blobs, from one process. */
export function readBlobs(ids: readonly string[], root: string): Map<string, Buffer> {
  const output = ids.length > 0 ? git(["cat-file", "--batch"], root, `${ids.join("\n")}\n`) : Buffer.alloc(0);
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < output.length; ) {
    const start = output.indexOf("\n", at) + 1;
    const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
    if (size === undefined)
      fail(
        "git-failed",
        `The repository lacks the object ${id}.`,
        "Fetch it; a partial clone may need git fetch --refetch.",
      );
    blobs.set(id, output.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}
