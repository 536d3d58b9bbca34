// The manual's first page, followed from the tarball in an empty folder.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/helpers.js";
import { blocksOf } from "../support/manual.js";
import { complete, serve } from "../support/server.js";
import { run } from "../support/shell.js";

const OLLAMA = "http://localhost:11434/v1";
const AUTHOR = ["AUTHOR", "COMMITTER"].flatMap((role) => [
  `GIT_${role}_NAME=test`,
  `GIT_${role}_EMAIL=test@example.com`,
]);

test("each step of docs/start.md works as it is written", async () => {
  const { baseURL, requests } = await serve((response) =>
    complete(response, '{"kind": "billing", "urgent": false}'),
  );
  const top = scratch();
  const [clone, cwd] = [join(top, "slotwise"), join(top, "app")];
  for (const folder of [clone, cwd]) mkdirSync(folder);
  await run(".", "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", clone);

  const printed: string[] = [];
  for (const { language, path, code: written } of blocksOf("docs/start.md")) {
    const code = written.replaceAll(OLLAMA, baseURL);
    if (path) writeFiles(cwd, { [path]: code });
    if (language === "sh") printed.push(await run(cwd, "env", ...AUTHOR, "bash", "-ec", code));
    // The reader's part: the config that `init` wrote gets their own server.
    const config = join(cwd, "slotwise.yaml");
    if (existsSync(config))
      writeFiles(cwd, { "slotwise.yaml": readFileSync(config, "utf8").replace(OLLAMA, baseURL) });
    if (language === "json") expect(printed.at(-1)).toBe(code);
    if (language === "diff") {
      const [before, after] = code.split("\n").map((line) => line.slice(1));
      const prompt = readFileSync(join(cwd, "prompts/triage.yaml"), "utf8");
      writeFiles(cwd, { "prompts/triage.yaml": prompt.replace(before!, after!) });
    }
  }

  expect(printed.join("")).toContain(
    "+Say what kind of message this is. It is urgent only if work has stopped.",
  );
  expect(printed.join("")).toContain("Too few cases differ to tell");
  expect(readFileSync(join(cwd, "eval.html"), "utf8")).toContain("Requests: 0 sent to the model");
  expect(printed.at(-1)).toMatch(/billing false\n$/);
  expect(JSON.stringify(requests.at(-1)!.body)).toContain("Acme Mail");
  const untracked = await run(cwd, "git", "status", "--porcelain");
  expect(untracked).not.toContain(".slotwise");
});
