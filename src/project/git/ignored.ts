// Which paths git ignores.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ignore from "ignore";
import { localDisk } from "../../loader/disk/local-disk.js";
import { onDisk } from "../../loader/disk/read.js";
import { recordsOf, repositoryAround, tryGit } from "./git.js";

/** Whether an absolute path, or a folder above it, is ignored. */
export type Ignores = (path: string, isFolder: boolean) => boolean;

interface Rules {
  readonly isRepository: boolean;
  readonly ignores: Ignores;
}

const NO_RULES: Rules = { isRepository: false, ignores: () => false };

/** In a repository only git knows: a tracked file is never ignored, and rules come from its configuration too. */
function rulesOfRepository(root: string): Rules | undefined {
  const { output } = tryGit(
    ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"],
    root,
  );
  if (!output) return undefined;
  const paths = new Set(recordsOf(output).map((name) => resolve(root, name)));
  const ignores = (path: string): boolean =>
    paths.has(path) || (path !== root && ignores(dirname(path)));
  return { isRepository: true, ignores };
}

/** Without one, as in an unpacked archive or an image, each .gitignore overrides those above it. */
function rulesOfFile(folder: string, outer: Rules): Rules {
  const file = join(folder, ".gitignore");
  if (outer.isRepository || localDisk.kindOf(file) !== "file") return outer;
  const patterns = ignore({ ignorecase: false, allowRelativePaths: true });
  patterns.add(onDisk(file, localDisk, () => readFileSync(file, "utf8")));
  const ignores: Ignores = (path, isFolder) => {
    const { ignored, unignored } = patterns.test(
      relative(folder, path).replaceAll(sep, "/") + (isFolder ? "/" : ""),
    );
    return ignored || (!unignored && outer.ignores(path, isFolder));
  };
  return { isRepository: false, ignores };
}

export function gitIgnores(): Ignores {
  const known = new Map<string, Rules>();
  const top = repositoryAround(process.cwd()) ?? process.cwd();

  function rulesIn(folder: string): Rules {
    const rules = known.get(folder) ?? read(folder);
    known.set(folder, rules);
    return rules;
  }

  function read(folder: string): Rules {
    const own = existsSync(join(folder, ".git")) ? rulesOfRepository(folder) : undefined;
    const isOutermost = folder === top || dirname(folder) === folder;
    if (!own) return rulesOfFile(folder, isOutermost ? NO_RULES : rulesIn(dirname(folder)));
    // A repository may itself lie in an ignored folder of ours, as a cloned package does.
    const isInIgnored =
      !isOutermost &&
      localDisk.stepsFrom(top, folder) &&
      rulesIn(dirname(folder)).ignores(folder, true);
    return isInIgnored ? { isRepository: true, ignores: () => true } : own;
  }

  return (path, isFolder) =>
    path !== top && dirname(path) !== path && rulesIn(dirname(path)).ignores(path, isFolder);
}
