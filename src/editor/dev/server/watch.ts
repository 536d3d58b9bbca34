// Follows a project's files as they are saved, renamed and deleted.
import { once } from "node:events";
import { watch } from "chokidar-6";
import debounce from "lodash-es/debounce.js";
import type { Disk } from "../../../loader/disk/disk.js";
import { localDisk } from "../../../loader/disk/local-disk.js";
import { gitIgnores } from "../../../project/git/ignored.js";

/** One save is often several events, and a checkout is many. */
const SETTLE_MS = 60;
const MAX_DELAY_MS = 1000;

const TOOL_FOLDERS = [".git", ".slotwise", "node_modules"];

export interface ProjectWatcher {
  /** The local disk. A file that is read from it is followed, even in a folder that is skipped. */
  readonly disk: Disk;
  close(): Promise<void>;
}

interface WatchListeners {
  onChange(): void;
  onError(error: unknown): void;
}

/** Watches the root, without the folders of tools and what git ignores. */
export async function watchProject(
  root: string,
  { onChange, onError }: WatchListeners,
): Promise<ProjectWatcher> {
  const ignores = gitIgnores(root);
  const respectsIgnores = !ignores(root, true);
  function isSkipped(path: string, isFolder: boolean): boolean {
    const steps = localDisk.stepsFrom(root, path);
    if (!steps?.length) return false;
    if (steps.some((step) => TOOL_FOLDERS.includes(step))) return true;
    return respectsIgnores && ignores(path, isFolder);
  }

  const options = { ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true };
  const tree = watch(root, {
    ...options,
    ignored: (path, stats) => isSkipped(path, stats?.isDirectory() ?? false),
  });
  const singleFiles = watch([], options);
  const notify = debounce(onChange, SETTLE_MS, { maxWait: MAX_DELAY_MS });
  for (const watcher of [tree, singleFiles]) watcher.on("all", notify).on("error", onError);
  // An error, such as too many watched files, has been reported, and the page works without them.
  await once(tree, "ready").catch(() => {});

  const seen = new Set<string>();
  function follow(path: string): string {
    if (seen.has(path)) return path;
    seen.add(path);
    const isInTree = localDisk.stepsFrom(root, path) && !isSkipped(path, false);
    if (!isInTree && localDisk.kindOf(path) !== "folder") singleFiles.add(path);
    return path;
  }

  return {
    // The loader asks for the size or the real path of every file before it reads it.
    disk: {
      ...localDisk,
      size: (path) => localDisk.size(follow(path)),
      realPath: (path) => localDisk.realPath(follow(path)),
    },
    async close() {
      notify.cancel();
      await Promise.all([tree.close(), singleFiles.close()]);
    },
  };
}
