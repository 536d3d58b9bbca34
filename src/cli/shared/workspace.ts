// The workspace that --root and --templates ask for.
import type { Disk } from "../../loader/disk/disk.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import { onDisk } from "../../loader/disk/read.js";
import { Workspace, type WorkspaceSetup } from "../../project/workspace.js";
import type { Templates } from "../../value/markers.js";

export interface WorkspaceOptions {
  readonly root?: string;
  readonly templates?: string;
}

export async function openWorkspace(
  { root, templates }: WorkspaceOptions,
  purpose: "request" | "review",
  disk: Disk = localDisk,
  ignores?: WorkspaceSetup["ignores"],
): Promise<Workspace> {
  const engine = templates === undefined ? undefined : await nunjucksIn(templates, disk);
  return new Workspace({ disk, purpose, root, ignores, templates: engine });
}

async function nunjucksIn(named: string, disk: Disk): Promise<Templates> {
  const folder = disk.resolve(named);
  // The folder need only exist today: an older ref may have had no templates.
  onDisk(folder, localDisk, () => localDisk.realPath(folder));
  const { NunjucksEngine } = await import("../../adapters/nunjucks/engine.js");
  return new NunjucksEngine(folder, disk);
}
