import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import { typeErrors } from "../support/compile.js";
import { scratch, writeFiles } from "../support/helpers.js";

const FILES = {
  "ticket-triage.yaml": `instruct: For \${customer.name} on \${plan}, see \${INPUT}.
output:
  severity: { $type: "Literal[P0, P1]", $desc: "ends */ export const evil = 1; /* @ts-ignore", $ensure: true }
  odd key: [{ n: "Optional[int]" }]`,
  "2/tree.json": JSON.stringify({
    instruct: "x",
    output: {
      $json_schema: {
        type: "object",
        properties: { kids: { type: "array", items: { $ref: "#" } } },
      },
    },
  }),
  "chat.yaml": "prompt: Hi {name}",
};

test("the types compile, and a wrong field or a missing argument does not", async () => {
  const { stdout } = await slotwise(scratch(FILES), "types");
  const use = `import { createAgent } from "slotwise";
import type * as P from "./prompts.js";
const agent = createAgent().loadYamlPrompt<P.TicketTriageResult, P.TicketTriageArgs>("p.yaml");
const data = await agent.args({ customer: { name: "A" }, plan: "team" }).start();
export const used: ["P0" | "P1", number | null | undefined] = [data.severity, data["odd key"]?.[0]?.n];
export const others: [P.TreeResult, P.ChatResult, P.ChatArgs] = [{ kids: [{ kids: [] }] }, "text", { name: "A" }];
data.severty;
agent.args({ plan: "team" });`;
  expect(typeErrors({ "prompts.ts": stdout, "use.ts": use }).match(/\w+\.ts\(\d+/g)).toEqual([
    "use.ts(7",
    "use.ts(8",
  ]);
  expect(stdout).toContain("/** ends *\\/ export const evil = 1; /* \\@ts-ignore */");
});

test("--check fails once the file is out of date, and changes nothing", async () => {
  const folder = scratch(FILES);
  await slotwise(folder, "types --out src/prompts.ts");
  const written = readFileSync(join(folder, "src/prompts.ts"), "utf8");
  expect((await slotwise(folder, "types --out src/prompts.ts --check")).status).toBe(0);
  writeFiles(folder, { "chat.yaml": "prompt: Hi {other}" });
  expect(await slotwise(folder, "types --out src/prompts.ts --check")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("out of date"),
  });
  expect(readFileSync(join(folder, "src/prompts.ts"), "utf8")).toBe(written);
});

test("--out does not overwrite a file that it did not write", async () => {
  const folder = scratch(FILES);
  expect((await slotwise(folder, "types --out chat.yaml")).status).toBe(1);
  expect(readFileSync(join(folder, "chat.yaml"), "utf8")).toBe(FILES["chat.yaml"]);
});
