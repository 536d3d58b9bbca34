// Starts the server of `slotwise dev` on loopback.
import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import throttle from "lodash-es/throttle.js";
import { describeCause, fail } from "../../../core/errors.js";
import { localDisk } from "../../../loader/disk/local-disk.js";
import { withFileErrors } from "../../../loader/disk/read.js";
import { findConfigFile } from "../../../project/config/read.js";
import type { ProjectOptions } from "../../../project/project.js";
import { createApp, type ServerEvents } from "./app.js";
import { Evals } from "./evals.js";
import { LOOPBACK } from "./guard.js";
import { Reports } from "./reports.js";
import { watchProject } from "./watch.js";
import { DevWorkspace } from "./workspace.js";

const DEFAULT_PORT = 4680;
const PORTS_TRIED = 100;
/** Cached replies finish far faster than the page can show them. */
const PROGRESS_INTERVAL_MS = 100;

export interface DevServerOptions extends Pick<ProjectOptions, "root" | "templates"> {
  /** The only port to try; 0 is any free one. The default is the first free one from 4680. */
  readonly port?: number;
  /** Receives warnings, such as that some files cannot be watched. */
  note(message: string): void;
}

export interface DevServer {
  /** The page's address, with the token. */
  readonly url: string;
  close(): Promise<void>;
}

export async function startDevServer(options: DevServerOptions): Promise<DevServer> {
  const { root, templates, port, note } = options;
  const events: ServerEvents = new EventEmitter();
  // Each open tab is one listener.
  events.setMaxListeners(0);
  const folder = projectFolder(root);
  const watcher = await watchProject(folder, {
    onChange: () => events.emit("event", { type: "files" }),
    onError: (error) => note(`Some files cannot be watched: ${describeCause(error)}`),
  });

  const token = randomBytes(24).toString("hex");
  const workspace = new DevWorkspace(folder, { root, templates, disk: watcher.disk });
  events.on("event", ({ type }) => type === "files" && workspace.forgetChecks());
  const reports = new Reports();
  const onProgress = throttle(() => events.emit("event", { type: "eval" }), PROGRESS_INTERVAL_MS);
  const evals = new Evals(workspace, reports, onProgress);
  const app = createApp({ token, workspace, evals, reports, events });
  // By default the global Response is replaced, which a model's module would then get too.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  async function close(): Promise<void> {
    evals.stopAll();
    server.close();
    server.closeAllConnections();
    await watcher.close();
  }

  try {
    await listen(server, port);
  } catch (error) {
    await close();
    throw error;
  }
  const address = server.address() as AddressInfo;
  return { url: `http://${LOOPBACK}:${address.port}/?token=${token}`, close };
}

/** The config is not read here, so that the page can show a mistake in it. */
function projectFolder(root: string | undefined): string {
  const config = findConfigFile(localDisk.resolve("."), localDisk);
  const folder = localDisk.resolve(root ?? (config ? localDisk.folderOf(config) : "."));
  return withFileErrors(folder, localDisk, () => localDisk.realPath(folder));
}

async function listen(server: Server, named: number | undefined): Promise<void> {
  const last = named ?? DEFAULT_PORT + PORTS_TRIED - 1;
  for (let port = named ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, LOOPBACK), "listening");
      return;
    } catch (error) {
      const isTaken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (isTaken && port < last) continue;
      const problem = isTaken ? "is taken." : `cannot be used: ${describeCause(error)}`;
      fail("invalid-value", `Port ${port} ${problem}`, "Name another with `port`.");
    }
  }
}
