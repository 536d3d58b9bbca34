// Keeps the paths that a prompt file names inside its root.
import { fail } from "../../core/errors.js";
import type { Disk } from "./disk.js";
import { withFileErrors } from "./read.js";

/**
 * The root for a file that was loaded without one: the working directory if the file is inside it,
 * and else the file's folder.
 */
export function defaultRoot(file: string, disk: Disk): string {
  const working = disk.resolve(".");
  return disk.stepsFrom(working, file) ? working : disk.folderOf(file);
}

export interface Confinement {
  readonly disk: Disk;
  readonly root: string | undefined;
  /** The absolute path of the file that names the path. */
  readonly from?: string;
}

/**
 * The real path of a file that another file names. It must be inside the root and not a dotfile,
 * both as it is named and once links are followed.
 */
export function confine(path: string, { disk, root, from }: Confinement): string {
  if (root === undefined) {
    fail(
      "outside-root",
      `"${path}" cannot be read, because a prompt loaded from text has no root folder.`,
      "Pass { root }, or load the prompt from a file.",
    );
  }
  const realRoot = withFileErrors(root, disk, () => disk.realPath(root));
  const base = from === undefined ? realRoot : disk.realPath(disk.folderOf(from));
  // A prompt may itself be in a dot folder, such as `.github/prompts`, and name its neighbours.
  // So only the steps after a path leaves the prompt's own folder are checked for dots.
  const ownSteps = disk.stepsFrom(realRoot, base) ?? [];
  const check = (candidate: string, how: string): void => {
    const steps = disk.stepsFrom(realRoot, candidate) ?? disk.stepsFrom(root, candidate);
    if (!steps)
      fail(
        "outside-root",
        `"${path}" ${how} outside the root ${root}.`,
        "Move the file inside, or give a wider `root`.",
      );
    const firstDifference = steps.findIndex((step, index) => step !== ownSteps[index]);
    if (firstDifference >= 0 && steps.slice(firstDifference).some((step) => step.startsWith("."))) {
      fail(
        "outside-root",
        `"${path}" ${how} a dotfile or inside a dot folder, where secrets are often kept.`,
        "Give it a name without a leading dot.",
      );
    }
  };
  const named = withFileErrors(path, disk, () => disk.resolve(path, base));
  check(named, "is");
  const real = withFileErrors(named, disk, () => disk.realPath(named));
  check(real, "links to a file that is");
  return real;
}
