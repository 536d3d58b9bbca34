// Named models: in an agent, through loadModels(), and in the commands that call one.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { openaiCompatible } from "slotwise/openai";
import { loadModels } from "slotwise/project";
import { describe, expect, test, vi } from "vitest";
import { Execution } from "../../src/agent/execution.js";
import { connectionFor } from "../../src/commands/models/choose.js";
import { withOverrides } from "../../src/commands/models/overrides.js";
import { localDisk } from "../../src/loader/disk/local-disk.js";
import { findConfig } from "../../src/project/config/read.js";
import { repository, slotwise } from "../support/command.js";
import { scratch, writeFiles } from "../support/helpers.js";
import { complete, serve } from "../support/server.js";

/** A model that answers with its own name. */
const named = (id: string) => ({
  id,
  async *stream() {
    yield { type: "text", text: id };
    yield { type: "finish", finishReason: "stop" };
  },
});
const [model, smart, other] = ["plain", "smart", "other"].map(named);

describe("in an agent", () => {
  const agent = () => createAgent({ model, models: { smart, other } });
  const always = { always: true };

  test.each([
    ["no name", () => agent().input("Hi").run(), "plain"],
    ["model()", () => agent().model("smart").input("Hi").run(), "smart"],
    [".model", () => agent().load(".model: smart\ninput: Hi").run(), "smart"],
    ["a later name", () => agent().load(".model: smart\ninput: Hi").model("other").run(), "other"],
    ["null", () => agent().load(".model: smart\ninput: Hi").model(null).run(), "plain"],
    ["the agent's name", () => agent().model("smart", always).input("Hi").run(), "smart"],
    ["both", () => agent().model("smart", always).model("other").input("Hi").run(), "other"],
    ["run({ model })", () => agent().model("nope").input("Hi").run({ model: other }), "other"],
    ["no models", () => createAgent({ model }).model("smart").input("Hi").run(), "plain"],
  ])("%s", async (_name, run, expected) => {
    expect((await run()).text).toBe(expected);
  });

  test("a name is handed down, exported, and never sent", async () => {
    const folder = scratch({
      "base.yaml": ".model: smart",
      "a.yaml": ".extends: base.yaml\ninput: Hi",
    });
    const execution = agent().load(join(folder, "a.yaml"));
    expect(JSON.stringify(execution.render())).toBe(JSON.stringify(agent().input("Hi").render()));
    expect((await agent().load({ text: execution.getYamlPrompt() }).run()).text).toBe("smart");
  });

  test("evaluate() runs each version on its own model", async () => {
    const report = await evaluate(agent().model("smart"), [{ input: "Hi", expect: "smart" }], {
      against: agent().model("other"),
    });
    expect([report.score, report.against.score]).toEqual([1, 0]);
  });

  test.each([
    [() => agent().load("input: Hi\n.model: smrat").run(), /:2:9: .*Did you mean "smart"\?/],
    [() => agent().model("toString").input("Hi").run(), /no model named "toString"/],
    [() => agent().model(smart), /createAgent\(\{ models \}\)/],
    [() => agent().load(".model: ${tier}\ninput: Hi"), /placeholder/],
    [() => agent().load(".model: [a]\ninput: Hi"), /Write text/],
    [() => createAgent({ models: { smart: "gpt" } }), /"smart" of models is not a model/],
    [() => createAgent({ models: new Map() }), /not a plain object/],
  ])("mistake %# is refused", async (act, message) => {
    await expect(async () => act()).rejects.toThrow(message);
  });
});

const KEY = "sk-the-secret";
const MODULE = `export default { id: "m", async *stream() {
  yield { type: "text", text: process.env.WORD ?? "module" };
  yield { type: "finish", finishReason: "stop" };
} };`;

/** One server with three addresses. It replies with the path and the model that were asked for. */
async function project(files = {}, create = scratch) {
  const server = await serve((response, { url, body, headers }) => {
    if (JSON.stringify(body).includes("Refuse")) {
      const error = { message: `Wrong key: ${headers.authorization}` };
      return response.writeHead(401).end(JSON.stringify({ error }));
    }
    complete(response, `${url.split("/")[1]} ${body.model}`);
  });
  const folder = create({
    "slotwise.yaml": `defaultModel: local
models:
  local: { baseURL: "${server.url}/local", model: small }
  hosted:
    baseURL: ${server.url}/hosted
    model: large
    apiKeyEnv: HOSTED_KEY
    headers: { x-team: a }
    price: { input: 1, output: 2 }
  custom: { module: m.mjs }
`,
    "m.mjs": MODULE,
    ...files,
  });
  return { ...server, folder };
}

describe("loadModels()", () => {
  test("gives the config's models, and fails only for the one whose key is missing", async () => {
    const { folder, requests } = await project({ ".env": `HOSTED_KEY=${KEY}`, "src/a.js": "" });
    const agent = createAgent(await loadModels(join(folder, "src")));
    expect((await agent.input("Hi").run()).text).toBe("local small");
    expect((await agent.model("custom").input("Hi").run()).text).toBe("module");
    await expect(agent.model("hosted").input("Hi").run()).rejects.toThrow("HOSTED_KEY is not set");
    expect(requests).toHaveLength(1);
  });

  test("needs a config", async () => {
    await expect(loadModels(scratch({ ".git": "" }))).rejects.toThrow("There is no slotwise.yaml");
  });
});

describe("a command's choice", () => {
  const HOSTED = ".model: hosted\n";
  const OPTION = "options: { model: own }\n";

  async function ask(prompt: string, choice) {
    const { folder, url, requests } = await project();
    vi.stubEnv("HOSTED_KEY", KEY);
    vi.stubEnv("OTHER_KEY", "other");
    const notes: string[] = [];
    const { draft } = createAgent().load(`${prompt}input: Hi`);
    const baseUrl = choice.baseUrl && `${url}/given`;
    const options = { ...choice, baseUrl, note: (note) => notes.push(note) };
    const connection = connectionFor(await findConfig(folder, localDisk), draft, "p", options);
    const ready = withOverrides(draft, await connection.open(), {}, connection);
    const { text } = await new Execution(ready).run();
    vi.unstubAllEnvs();
    return { text, notes: notes.join(" "), connection, headers: requests[0].headers };
  }

  test.each([
    ["", {}, "local small", undefined, ""],
    [HOSTED, {}, "hosted large", KEY, ""],
    [HOSTED, { model: "local" }, "local small", undefined, '"hosted", but "local" is used'],
    [OPTION, { model: "hosted" }, "hosted large", KEY, '"own", but "hosted" is used'],
    [OPTION, {}, "local own", undefined, '"own" is used, and not "small"'],
    [HOSTED, { baseUrl: true }, "given large", undefined, 'names the model "hosted"'],
    ["", { baseUrl: true, model: "hosted" }, "given hosted", undefined, ""],
    [OPTION, { baseUrl: true, model: "x" }, "given x", undefined, '"own", but "x"'],
    [OPTION, { baseUrl: true }, "given own", undefined, ""],
    ["", { model: "hosted", apiKeyEnv: "OTHER_KEY" }, "hosted large", "other", ""],
    [`${HOSTED}options: { baseURL: "http://127.0.0.1:1" }\n`, {}, "hosted large", KEY, ""],
  ])("%j with %j asks %s", async (prompt, choice, expected, key, note) => {
    const { text, notes, headers } = await ask(prompt, choice);
    expect(text).toBe(expected);
    expect(headers.authorization).toBe(key && `Bearer ${key}`);
    expect(headers["x-team"]).toBe(text.startsWith("hosted") ? "a" : undefined);
    expect(notes).toEqual(note ? expect.stringContaining(note) : "");
  });

  test("a price holds only for the model that it was written for", async () => {
    expect((await ask(HOSTED, {})).connection.price).toEqual({ input: 1, output: 2 });
    expect((await ask(HOSTED + OPTION, {})).connection.price).toBeUndefined();
  });

  test.each([
    ["", { model: "hostde" }, 'Did you mean "hosted"?'],
    [".model: lcoal\n", {}, ':1:9: slotwise.yaml has no model named "lcoal"'],
    [HOSTED, { apiKeyEnv: "OTHER_KEY" }, "to say whose key"],
    ["", { model: "custom", apiKeyEnv: "OTHER_KEY" }, "reads its own key"],
  ])("%j with %j is refused", async (prompt, choice, message) => {
    await expect(ask(prompt, choice)).rejects.toThrow(message);
  });
});

describe("keys", () => {
  const CASE = ".samples: { one: { input: Hi, expect: hosted large } }\n";
  const FILES = { "p/a.yaml": `.model: hosted\ninstruct: Answer.\n${CASE}` };

  test("a key is named before any call, read from .env, never stored, and not needed offline", async () => {
    const { folder, requests } = await project(FILES);
    const inside = join(folder, "p");
    const missing = await slotwise(inside, "eval a.yaml");
    expect(missing).toMatchObject({ status: 1, stderr: expect.stringContaining("HOSTED_KEY") });
    expect(requests).toHaveLength(0);

    writeFiles(folder, { ".env": `\uFEFFHOSTED_KEY="${KEY}"\r\nOTHER=1\r\n` });
    const online = await slotwise(inside, "eval a.yaml --format json");
    expect(JSON.parse(online.stdout).score).toBe(1);
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    const cache = join(folder, ".slotwise/cache");
    const stored = readdirSync(cache).map((name) => readFileSync(join(cache, name), "utf8"));
    expect(JSON.stringify([online, stored])).not.toContain(KEY);

    writeFiles(folder, { ".env": "" });
    expect((await slotwise(folder, "eval p/a.yaml --offline")).status).toBe(0);
    expect(requests).toHaveLength(1);
  });

  test("the environment wins over .env, and a key that the server echoes is hidden", async () => {
    const { folder, requests } = await project({ ...FILES, ".env": "HOSTED_KEY=old\nWORD=env" });
    const env = { HOSTED_KEY: KEY };
    const refused = await slotwise(folder, "run p/a.yaml --input Refuse", { env });
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(refused.stderr).toContain("Wrong key: Bearer [redacted]");
    expect((await slotwise(folder, "run p/a.yaml --input Hi --model custom")).stdout).toBe("env\n");
  });

  const throwing = (error: string) => `export default { async *stream() { throw ${error}; } };`;
  test.each([
    ["from .env", throwing("new Error(`Wrong: ${process.env.ACME}`)"), `ACME=${KEY}`, {}],
    ["from the environment", throwing("`Wrong: ${process.env.A_TOKEN}`"), "", { A_TOKEN: KEY }],
    ["on import", "throw new Error(`Wrong: ${process.env.ACME}`);", `ACME=${KEY}`, {}],
    ["cut short", throwing("`Wrong: ${process.env.ACME.slice(0, 9)}...`"), `ACME=${KEY}`, {}],
  ])("a module's key is hidden in its error, %s", async (_name, module, envFile, env) => {
    const { folder } = await project({ ...FILES, "m.mjs": module, ".env": envFile });
    const result = await slotwise(folder, "eval p --model custom --format json", { env });
    expect(result.stdout).toContain("Wrong: [redacted]");
    expect(JSON.stringify(result)).not.toContain(KEY.slice(0, 6));
  });

  test("a key is hidden where an error shows only the start of the server's text", async () => {
    const apiKey = `sk-${"0123456789".repeat(10)}`;
    const { url } = await serve((response) => response.end(`data: Wrong key: ${apiKey}\n\n`));
    const agent = createAgent({ model: openaiCompatible({ baseURL: url, model: "m", apiKey }) });
    await expect(agent.input("Hi").run()).rejects.toThrow("Wrong key: [redacted]...");
  });

  test.each([
    ["sk-0123456789abcdef", "failed"],
    ["ollama", "wrong"],
  ])("a reply that repeats the key %s has %s", async (key, outcome) => {
    const { url } = await serve((response) => complete(response, `Wrong key: ${key}`));
    const folder = scratch({
      ...FILES,
      "slotwise.yaml": `models: { hosted: { baseURL: "${url}", model: m, apiKeyEnv: K } }`,
      ".env": `K=${key}`,
    });
    const result = await slotwise(folder, "eval p/a.yaml --format json");
    expect(JSON.parse(result.stdout).rows[0].outcome).toBe(outcome);
    const offline = await slotwise(folder, "eval p/a.yaml --format json --offline");
    expect(JSON.stringify([result, offline]).includes(key)).toBe(outcome === "wrong");
  });

  test("--fail-on-worse fails where --model hides a change of .model", async () => {
    const { folder } = await project(FILES, repository);
    writeFiles(folder, { "p/a.yaml": FILES["p/a.yaml"].replace("hosted", "custom") });
    const line = "eval p/a.yaml --against HEAD --model local --fail-on-worse";
    expect(await slotwise(folder, line)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(".model was not tested: --model"),
    });
  });
});
