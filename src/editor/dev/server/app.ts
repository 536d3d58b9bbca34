// The routes of `slotwise dev`, which api.ts describes.
import type { EventEmitter } from "node:events";
import { readFile } from "node:fs/promises";
import type { HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { stream, streamSSE } from "hono/streaming";
import { diffProject } from "../../../commands/diff/index.js";
import { renderDiffPage } from "../../../commands/report/diff/page.js";
import { PromptError } from "../../../core/errors.js";
import type { ChangesView, Failure, Routes, ServerEvent } from "../api.js";
import { errorText } from "./error-text.js";
import type { Evals } from "./evals.js";
import { guard } from "./guard.js";
import { promptView } from "./prompt-view.js";
import { type Bodies, readBody } from "./read-body.js";
import type { Reports } from "./reports.js";
import { runEvents } from "./run.js";
import { saveCase } from "./save/case.js";
import type { DevWorkspace } from "./workspace.js";

const MAX_BODY_MEGABYTES = 16;

/** The build puts the page beside the bundles. */
const PAGE = new URL("./dev-page.html", import.meta.url);

export type ServerEvents = EventEmitter<{ event: [ServerEvent] }>;

export interface AppParts {
  readonly token: string;
  readonly workspace: DevWorkspace;
  readonly evals: Evals;
  readonly reports: Reports;
  readonly events: ServerEvents;
}

export function createApp(parts: AppParts): Hono<{ Bindings: HttpBindings }> {
  const { token, workspace, evals, reports, events } = parts;
  const app = new Hono<{ Bindings: HttpBindings }>();

  // Chromium warns of the Origin-Agent-Cluster header in each sandboxed frame.
  app.use(
    secureHeaders({
      referrerPolicy: "same-origin",
      strictTransportSecurity: false,
      originAgentCluster: false,
    }),
  );
  app.use(guard(token));
  app.use(bodyLimit({ maxSize: MAX_BODY_MEGABYTES * 1024 * 1024, onError: refuseLargeBody }));
  app.use((context, next) => {
    context.header("Cache-Control", "no-store");
    return next();
  });
  app.notFound((context) => context.json<Failure>({ error: "There is no such page." }, 404));
  app.onError((error, context) => {
    const failure: Failure = { error: errorText(error) };
    if (error instanceof HTTPException) return context.json(failure, error.status);
    return context.json(failure, error instanceof PromptError ? 422 : 500);
  });

  app.get("/", async (context) => context.html(await readFile(PAGE, "utf8")));
  app.get("/report", (context) => {
    const html = reports.find(context.req.query("id"));
    return html === undefined ? context.notFound() : context.html(html);
  });

  app.get("/api/events", (context) =>
    streamSSE(context, async (output) => {
      const send = (event: ServerEvent): void =>
        void output.writeSSE({ data: JSON.stringify(event) });
      events.on("event", send);
      send({ type: "ready" });
      await new Promise<void>((resolve) => output.onAbort(resolve));
      events.off("event", send);
    }),
  );

  app.post("/api/run", async (context) => {
    const request = await readBody("run", context.req);
    context.header("Content-Type", "application/x-ndjson");
    return stream(context, async (output) => {
      for await (const event of runEvents(workspace, request, context.req.raw.signal))
        await output.writeln(JSON.stringify(event));
    });
  });

  function route<Name extends keyof Routes>(
    name: Name,
    handle: (body: Bodies[Name]) => Routes[Name]["response"] | Promise<Routes[Name]["response"]>,
  ): void {
    app.post(`/api/${name}`, async (context) => {
      const answer: object = await handle(await readBody(name, context.req));
      return context.json(answer);
    });
  }
  route("project", () => workspace.view());
  route("prompt", (body) => promptView(workspace, body));
  route("save-case", async (body) => saveCase(await workspace.openFor(body), body));
  route("changes", ({ ref }) => changesSince(ref, parts));
  route("eval", (body) => evals.stateOf(body));
  route("start-eval", (body) => evals.start(body));
  route("stop-eval", (body) => evals.stop(body));
  route("label", (body) => evals.label(body));
  return app;
}

function refuseLargeBody(): never {
  const message = `The request is larger than ${MAX_BODY_MEGABYTES} MB. Use a shorter text.`;
  throw new HTTPException(413, { message });
}

async function changesSince(ref: string, { workspace, reports }: AppParts): Promise<ChangesView> {
  const { report } = await diffProject(await workspace.open("review"), { ref, paths: [] });
  return {
    changes: report.changes.length + report.broken.length,
    report: reports.add(`changes since ${ref}`, renderDiffPage(report)),
  };
}
