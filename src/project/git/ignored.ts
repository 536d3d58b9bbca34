// Tells which paths git ignores, inside a repository or without one.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore from "ignore";
import { localDisk } from "../../loader/disk/local-disk.js";
import { withFileErrors } from "../../loader/disk/read.js";
import { findRepositoryRoot, splitRecords, tryGit } from "./git.js";

/** Whether an absolute path, or a folder above it, is ignored. */
export type Ignores = (path: string, isFolder: boolean) => boolean;

interface Rules {
  readonly isRepository: boolean;
  readonly ignores: Ignores;
}

const NO_RULES: Rules = { isRepository: false, ignores: () => false };

/** Asks git, because a tracked file is never ignored, and git's configuration has rules too. */
function repositoryRules(root: string): Rules | undefined {
  const { output } = tryGit(
    ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
    root,
  );
  if (!output) return undefined;
  const paths = new Set(splitRecords(output).map((name) => resolve(root, name)));
  const ignores = (path: string): boolean =>
    paths.has(path) || (path !== root && ignores(dirname(path)));
  return { isRepository: true, ignores };
}

/** Without a repository, as in an unpacked archive, each .gitignore overrides those above it. */
function gitignoreRules(folder: string, outer: Rules): Rules {
  const file = join(folder, ".gitignore");
  if (outer.isRepository || localDisk.kindOf(file) !== "file") return outer;
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true });
  patterns.add(withFileErrors(file, localDisk, () => readFileSync(file, "utf8")));
  const ignores: Ignores = (path, isFolder) => {
    const { ignored, unignored } = patterns.test(
      relative(folder, path).replaceAll(sep, "/") + (isFolder ? "/" : ""),
    );
    return ignored || (!unignored && outer.ignores(path, isFolder));
  };
  return { isRepository: false, ignores };
}

/** The ignore rules as seen from a working directory. Each folder's rules are read on first use. */
export function gitIgnores(cwd: string): Ignores {
  const cache = new Map<string, Rules>();
  const top = findRepositoryRoot(cwd) ?? cwd;

  function rulesIn(folder: string): Rules {
    const rules = cache.get(folder) ?? readRules(folder);
    cache.set(folder, rules);
    return rules;
  }

  function readRules(folder: string): Rules {
    const own = existsSync(join(folder, ".git")) ? repositoryRules(folder) : undefined;
    const isOutermost = folder === top || dirname(folder) === folder;
    if (!own) return gitignoreRules(folder, isOutermost ? NO_RULES : rulesIn(dirname(folder)));
    // A nested repository, such as a cloned package, may itself be in an ignored folder.
    const isInIgnored =
      !isOutermost &&
      localDisk.stepsFrom(top, folder) &&
      rulesIn(dirname(folder)).ignores(folder, true);
    return isInIgnored ? { isRepository: true, ignores: () => true } : own;
  }

  return (path, isFolder) =>
    path !== top && dirname(path) !== path && rulesIn(dirname(path)).ignores(path, isFolder);
}
