import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startDevServer } from "../../../src/editor/dev/server/index.js";

/** Starts the server in a folder, which is the working directory until the test ends. */
export async function dev(folder: string) {
  const earlier = process.cwd();
  process.chdir(folder);
  const server = await startDevServer({ port: 0, note: console.error });
  onTestFinished(async () => {
    await server.close();
    process.chdir(earlier);
  });
  const { origin, search } = new URL(server.url);
  const post = (name: string, body: unknown = {}, signal?: AbortSignal) =>
    fetch(`${origin}/api/${name}${search}`, { method: "POST", body: JSON.stringify(body), signal });
  return {
    origin,
    search,
    post,
    call: async (name: string, body?: unknown): Promise<any> => (await post(name, body)).json(),
    report: async (id: string) => (await fetch(`${origin}/report${search}&id=${id}`)).text(),
    read: (file: string) => readFileSync(join(folder, file), "utf8"),
  };
}
