// Runs git, and finds repositories and refs.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fail } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";

interface GitResult {
  /** Absent if git failed. */
  readonly output?: Buffer;
  /** The first line of git's standard error, or why git could not be run. */
  readonly reason: string;
}

/** Git sets these variables for a hook. In a submodule, they would name the wrong repository. */
function environmentFor(cwd: string | undefined): NodeJS.ProcessEnv {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = process.env;
  return cwd !== undefined && existsSync(join(cwd, ".git")) ? rest : process.env;
}

/** Runs git, and returns a failure instead of throwing it. */
export function tryGit(args: readonly string[], cwd?: string, input?: string): GitResult {
  const options = { cwd, input, env: environmentFor(cwd), maxBuffer: 2 ** 31 - 1 };
  const { status, stdout, stderr, error } = spawnSync("git", args, options);
  if (error)
    return {
      reason: `git could not be run (${error.message}); install it, and put it on the PATH`,
    };
  return {
    output: status === 0 ? stdout : undefined,
    reason: stderr.toString().trim().split("\n")[0] ?? "",
  };
}

/** Runs git and returns its output, or throws. */
export function git(args: readonly string[], cwd: string, input?: string): Buffer {
  const { output, reason } = tryGit(args, cwd, input);
  return (
    output ??
    fail("git-failed", `git ${args[0]} failed: ${reason}.`, "Check the repository with git status.")
  );
}

/** The records of a command that was run with `-z`. */
export function splitRecords(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}

/** The nearest folder, from this one upwards, that is the root of a repository. */
export function findRepositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : findRepositoryRoot(dirname(folder));
}

/** A file's path as GitHub knows it: from the repository's root, with links followed. */
export function fromRepositoryRoot(file: string): string {
  const root = findRepositoryRoot(process.cwd());
  if (root === undefined) return file;
  const path = resolve(file);
  const steps =
    localDisk.stepsFrom(root, existsSync(path) ? localDisk.realPath(path) : path) ??
    localDisk.stepsFrom(root, path);
  return steps?.join("/") ?? file;
}

/** The root of the repository that holds a folder. It throws if there is none. */
export function requireRepositoryRoot(cwd: string): string {
  const { output, reason } = tryGit(["rev-parse", "--show-toplevel"], cwd);
  if (!output)
    fail(
      "git-failed",
      `A comparison with a ref needs a git repository: ${reason}.`,
      "Run it inside one.",
    );
  return resolve(output.toString().replace(/\n$/, ""));
}

/** The id of a ref's tree, or `undefined` if there is no such ref. */
export function findTree(ref: string, cwd?: string): string | undefined {
  const { output } = tryGit(
    ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`],
    cwd,
  );
  return output?.toString().trim();
}

export const isRef = (name: string): boolean => findTree(name) !== undefined;

/** The id of a ref's tree. It throws if there is no such ref. */
export function requireTree(ref: string, cwd: string): string {
  const tree = findTree(ref, cwd);
  return tree ?? fail("git-failed", `There is no git ref named "${ref}".`, fixForRef(ref));
}

function fixForRef(ref: string): string {
  if (ref === "HEAD") return "Make a first commit.";
  if (ref.includes(".."))
    return 'Give one ref, such as "$(git merge-base main HEAD)"; the other side is the working tree.';
  return "Check its spelling; in a shallow clone, fetch it first.";
}
