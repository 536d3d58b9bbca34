// Runs git.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fail } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";

interface Answer {
  /** Absent where git failed. */
  readonly output?: Buffer;
  readonly complaint: string;
}

/** A git hook is given these for its own repository, and they would lead git astray in a submodule. */
function environmentFor(cwd: string | undefined): NodeJS.ProcessEnv {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...rest } = process.env;
  return cwd !== undefined && existsSync(join(cwd, ".git")) ? rest : process.env;
}

export function tryGit(args: readonly string[], cwd?: string, input?: string): Answer {
  const options = { cwd, input, env: environmentFor(cwd), maxBuffer: 2 ** 31 - 1 };
  const { status, stdout, stderr, error } = spawnSync("git", args, options);
  if (error)
    return {
      complaint: `git could not be run (${error.message}); install it, and put it on the PATH`,
    };
  return {
    output: status === 0 ? stdout : undefined,
    complaint: stderr.toString().trim().split("\n")[0] ?? "",
  };
}

export function git(args: readonly string[], cwd: string, input?: string): Buffer {
  const { output, complaint } = tryGit(args, cwd, input);
  return (
    output ??
    fail(
      "git-failed",
      `git ${args[0]} failed: ${complaint}.`,
      "Check the repository with git status.",
    )
  );
}

/** The records of a command that was run with `-z`. */
export const recordsOf = (output: Buffer): string[] => output.toString().split("\0").slice(0, -1);

/** The nearest folder, from this one upwards, that is the root of a repository. */
export function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** A file's path as GitHub knows it: from the root of the working directory's repository, and not through a link. */
export function fromRepositoryRoot(file: string): string {
  const root = repositoryAround(process.cwd());
  if (root === undefined) return file;
  const path = resolve(file);
  const steps =
    localDisk.stepsFrom(root, existsSync(path) ? localDisk.realPath(path) : path) ??
    localDisk.stepsFrom(root, path);
  return steps?.join("/") ?? file;
}

export function repositoryRoot(): string {
  const { output, complaint } = tryGit(["rev-parse", "--show-toplevel"]);
  if (!output)
    fail(
      "git-failed",
      `A comparison with a ref needs a git repository: ${complaint}.`,
      "Run it inside one.",
    );
  return resolve(output.toString().replace(/\n$/, ""));
}

/** The id of a ref's tree, or `undefined` where there is no such ref. */
export function findTree(ref: string, cwd?: string): string | undefined {
  const { output } = tryGit(
    ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{tree}`],
    cwd,
  );
  return output?.toString().trim();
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
