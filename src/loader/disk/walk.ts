// Lists the files below a folder, following links.
import { type PromptError, throwError, tryOrReport } from "../../core/errors.js";
import type { Disk } from "./disk.js";
import { withFileErrors } from "./read.js";

export interface WalkedFile {
  /** The route from the folder, with forward slashes. */
  readonly name: string;
  readonly path: string;
  /** Whether the route leads through a link to a folder. */
  readonly isBehindLink: boolean;
}

export interface WalkRules {
  /** Whether a file or folder is wanted. By default, all but dot names and `node_modules` are. */
  wants?(entry: WalkedFile, kind: "file" | "folder" | undefined): boolean;
  /** Gets a folder that cannot be listed. Without it, the error is thrown. */
  unreadable?(folder: WalkedFile, error: PromptError): void;
}

export const isHidden = (name: string): boolean => /(?:^|\/)(?:\.[^/]*|node_modules)$/.test(name);

/**
 * The files in order of name. Each folder is entered once. Links are followed last, so that a
 * folder goes by its own name and not by that of a link to it.
 */
export function walk(
  top: string,
  disk: Disk,
  { wants = ({ name }) => !isHidden(name), unreadable }: WalkRules = {},
): WalkedFile[] {
  const files: WalkedFile[] = [];
  const entered = new Set<string>();
  const starts: WalkedFile[] = [{ name: "", path: top, isBehindLink: false }];

  function enter(folder: WalkedFile): void {
    const real = disk.realPath(folder.path);
    if (entered.has(real)) return;
    entered.add(real);
    for (const { name, kind: ownKind } of disk.entries(folder.path)) {
      const path = disk.resolve(name, folder.path);
      const entry = {
        name: folder.name ? `${folder.name}/${name}` : name,
        path,
        isBehindLink: folder.isBehindLink,
      };
      const kind = ownKind === "link" ? disk.kindOf(path) : ownKind;
      if (!wants(entry, kind)) continue;
      if (kind !== "folder") files.push(entry);
      else if (ownKind === "link") starts.push({ ...entry, isBehindLink: true });
      else tryToEnter(entry);
    }
  }

  function tryToEnter(folder: WalkedFile): void {
    const report = (error: PromptError): void =>
      unreadable && folder.name ? unreadable(folder, error) : throwError(error);
    tryOrReport(report, () => withFileErrors(folder.path, disk, () => enter(folder)));
  }

  // `enter` appends the links that it finds to `starts`.
  for (const start of starts) tryToEnter(start);
  return files.sort((a, b) => (a.name < b.name ? -1 : 1));
}
