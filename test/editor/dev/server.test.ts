import { once } from "node:events";
import { renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { launch, repository, slotwise } from "../../support/command.js";
import { scratch } from "../../support/helpers.js";
import { complete, sendDeltas, serve } from "../../support/server.js";
import { dev } from "./support.js";

const PROMPT = `instruct: Answer \${who.name} in \${words} words.
.types:
  args: { words: int }
args: { words: 5, who: { name: Ada } }
output:
  kind: { $type: "Literal[bug, idea]", $ensure: true }
.samples:
  one: { input: It crashes., expect: { kind: bug } }
`;
const P = { file: "p.yaml" };
const KEY = "sk-test-0123456789abcdef";

const configFor = (baseURL: string) => `defaultModel: a
judge: j
models:
  a: { baseURL: "${baseURL}", model: a, price: { input: 1000000, output: 2000000 } }
  j: { baseURL: "${baseURL}", model: j }
  keyed: { baseURL: "${baseURL}", model: k, apiKeyEnv: DEV_TEST_KEY }
  own: { module: own.mjs }
`;

const eventsOf = async (response: Response) =>
  (await response.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const until = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 20_000 });

async function evaluate(call: (name: string, body: object) => Promise<any>) {
  await call("start-eval", P);
  await until(async () => expect((await call("eval", P)).status).not.toBe("running"));
  return call("eval", P);
}

test("needs the token, its own Host and no foreign Origin, and sends no CORS header", async () => {
  const { origin, search } = await dev(scratch({ "p.yaml": PROMPT }));
  const { port } = new URL(origin);
  async function statusOf(method: string, path: string, headers = {}) {
    const [response] = await once(request(origin + path, { method, headers }).end(), "response");
    response.destroy();
    expect(Object.keys(response.headers).join()).not.toContain("access-control");
    return response.statusCode;
  }
  for (const route of [
    "GET /",
    "GET /report",
    "GET /api/events",
    "POST /api/run",
    "OPTIONS /api/project",
  ]) {
    const [method, path] = route.split(" ");
    for (const query of ["", "?token=", search.slice(0, -1), `${search}0`])
      expect(await statusOf(method, path + query)).toBe(403);
    for (const headers of [
      { host: `site.example:${port}` },
      { host: `site.example:${port}`, origin: `http://site.example:${port}` },
      { origin: "http://site.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
    ])
      expect(await statusOf(method, path + search, headers)).toBe(403);
  }
  for (const headers of [{}, { origin }, { host: `localhost:${port}` }])
    expect(await statusOf("GET", `/api/events${search}`, headers)).toBe(200);
});

test("refuses any file that is not one of the project's prompts", async () => {
  const folder = scratch({
    "out.yaml": PROMPT,
    "in/p.yaml": PROMPT,
    "in/.env": "A: b",
    "in/slotwise.yaml": "models: {}",
  });
  symlinkSync(join(folder, "out.yaml"), join(folder, "in/link.yaml"));
  const { post, call } = await dev(join(folder, "in"));
  expect((await call("project")).prompts).toEqual([P]);
  for (const file of [
    "../out.yaml",
    join(folder, "out.yaml"),
    "link.yaml",
    ".env",
    "slotwise.yaml",
  ]) {
    for (const route of ["prompt", "save-case", "start-eval", "label"])
      expect((await post(route, { file, expect: 1, id: "a", pass: true })).status).toBe(404);
    expect(await eventsOf(await post("run", { file }))).toEqual([
      { type: "error", error: expect.stringContaining("is not a prompt of this project") },
    ]);
  }
  expect((await post("prompt", { file: 1 })).status).toBe(400);
  expect((await post("prompt", { ...P, input: "a".repeat(17 * 2 ** 20) })).status).toBe(413);
});

test("previews without a model, with a form and each line's source", async () => {
  const { call, post } = await dev(scratch({ "p.yaml": PROMPT }));
  const { form, preview, diagnostics } = await call("prompt", {
    ...P,
    sample: "one",
    args: { words: "9" },
  });
  expect(diagnostics).toMatchObject([{ code: "undeclared-argument", at: { line: 1 } }]);
  expect(form).toMatchObject({
    samples: ["one"],
    input: { value: "It crashes." },
    output: [{ name: "kind", kind: "choice", choices: ["bug", "idea"], isRequired: true }],
  });
  expect(form.args).toEqual([
    { name: "words", kind: "number", isRequired: false, value: 5 },
    { name: "who", kind: "json", isRequired: false, value: { name: "Ada" } },
  ]);
  expect(preview.explanation.sections.flatMap(({ lines }) => lines)).toContainEqual(
    expect.objectContaining({ text: "Answer Ada in 9 words.", file: "p.yaml", line: 1 }),
  );
  const wrong = await call("prompt", { ...P, args: { words: "many" } });
  expect(wrong.preview).toBeUndefined();
  expect(wrong.diagnostics.at(-1)).toMatchObject({
    severity: "error",
    message: expect.stringContaining("many"),
  });
  expect((await eventsOf(await post("run", P)))[0].error).toMatch(/Add one under "models"/);
});

test("follows saves by rename, a syntax error, a deleted file and the config", async () => {
  const folder = repository({ "p.yaml": PROMPT });
  const { call, origin, search } = await dev(folder);
  const events = (await fetch(`${origin}/api/events${search}`)).body?.getReader();
  const next = async () => Buffer.from((await events?.read())?.value ?? []).toString();
  expect(await next()).toContain("ready");
  async function save(file: string, text: string) {
    writeFileSync(`${file}.new`, text);
    renameSync(`${file}.new`, file);
    expect(await next()).toContain("files");
  }
  await call("project");
  await save("p.yaml", "{ [");
  expect((await call("project")).prompts).toEqual([P]);
  expect((await call("prompt", P)).diagnostics).toMatchObject([{ code: "syntax-error" }]);
  await save("p.yaml", PROMPT.replace("Answer", "Greet"));
  expect(JSON.stringify((await call("prompt", P)).preview)).toContain("Greet Ada");

  await save("slotwise.yaml", `models: { a: { apiKey: ${KEY} } }`);
  const broken = [await call("project"), await call("prompt", P)];
  expect(broken).toMatchObject([
    { prompts: [P], error: expect.stringContaining("slotwise.yaml:1") },
    { diagnostics: [{}] },
  ]);
  expect(JSON.stringify(broken)).not.toContain(KEY);
  await save("slotwise.yaml", configFor(origin));
  expect(await call("project")).toMatchObject({ models: ["a", "j", "keyed", "own"], judge: "j" });

  rmSync("p.yaml");
  expect(await next()).toContain("files");
  expect((await call("project")).prompts).toEqual([]);
});

test("follows a file that git ignores, once a prompt names it", async () => {
  const files = { "p.yaml": `${PROMPT}.cases: made/c.csv`, ".gitignore": "made/", "made/a": "" };
  const { call } = await dev(repository(files));
  const hasMistake = (code: string, isThere: boolean) =>
    until(async () => {
      const { diagnostics } = await call("prompt", P);
      expect(diagnostics.some((one) => one.code === code)).toBe(isThere);
    });
  await hasMistake("file-not-found", true);
  writeFileSync("made/c.csv", "input,kind\na,bgu\n");
  await hasMistake("invalid-case", true);
  writeFileSync("made/c.csv", "input,kind\na,bug\n");
  await hasMistake("invalid-case", false);
});

test("runs only on request, streamed, with its cost, and stops when the page does", async () => {
  let isClosed = false;
  const model = await serve((response, _, count) => {
    if (count === 3) sendDeltas(response, { content: "{" }).on("close", () => (isClosed = true));
    else complete(response, count === 1 ? "{}" : '{"kind": "bug"}');
  });
  const { call, post } = await dev(
    scratch({ "p.yaml": PROMPT, "slotwise.yaml": configFor(model.baseURL) }),
  );
  await call("prompt", { ...P, sample: "one" });
  expect(model.requests).toEqual([]);
  const events = await eventsOf(await post("run", { ...P, sample: "one" }));
  expect(events.map(({ type }) => type)).toEqual(["text", "retry", "text", "done"]);
  expect(events[3].result).toMatchObject({
    value: { kind: "bug" },
    cost: 26,
    ms: expect.any(Number),
  });

  const controller = new AbortController();
  const response = await post("run", { ...P, sample: "one", model: "j" }, controller.signal);
  await response.body?.getReader().read();
  controller.abort();
  await until(() => expect(isClosed).toBe(true));
  expect(model.requests[2].body.model).toBe("j");
});

test("shows a model's error without its key, and does not run a module that has changed", async () => {
  onTestFinished(() => void delete process.env.DEV_TEST_KEY);
  const model = await serve((response) => response.writeHead(401).end(`Bad key ${KEY}`));
  const { post } = await dev(
    scratch({
      "p.yaml": PROMPT,
      "slotwise.yaml": configFor(model.baseURL),
      ".env": `DEV_TEST_KEY=${KEY}`,
      "own.mjs":
        "export default { stream() { throw new Error('Bad key ' + process.env.DEV_TEST_KEY); } };",
    }),
  );
  const errorOf = async (model: string) =>
    (await eventsOf(await post("run", { ...P, input: "a", model })))[0].error;
  expect(await errorOf("keyed")).toContain("Bad key [redacted]");
  expect(await errorOf("own")).toContain("Bad key [redacted]");
  writeFileSync("own.mjs", "export default {};");
  expect(await errorOf("own")).toMatch(/own\.mjs has changed/);
});

test("reports the changes since a ref", async () => {
  const { call, report } = await dev(repository({ "p.yaml": PROMPT }));
  expect((await call("changes", { ref: "HEAD" })).changes).toBe(0);
  writeFileSync("p.yaml", PROMPT.replace("Answer", "Greet"));
  const changes = await call("changes", { ref: "HEAD" });
  expect([changes.changes, await report(changes.report)]).toEqual([
    1,
    expect.stringContaining("Greet"),
  ]);
  expect((await call("changes", { ref: "nope" })).error).toMatch(/no git ref/);
});

test("an eval shows its progress, and stops", async () => {
  const model = await serve(
    (response, _, count) => count === 1 && complete(response, '{"kind": "bug"}'),
  );
  const { call } = await dev(
    scratch({
      "p.yaml": `${PROMPT}.cases: c.csv`,
      "c.csv": "input,kind\na,bug\nb,idea\n",
      "slotwise.yaml": configFor(model.baseURL),
    }),
  );
  expect(await call("eval", P)).toEqual({ status: "idle" });
  await call("start-eval", P);
  await until(() => expect(model.requests).toHaveLength(3));
  expect(await call("start-eval", P)).toEqual({ status: "running", finished: 1, total: 3 });
  await call("stop-eval", P);
  expect(await call("eval", P)).toEqual({ status: "stopped", finished: 1, total: 3 });
  await call("start-eval", { ...P, against: "../other.yaml" });
  await until(async () => expect((await call("eval", P)).error).toMatch(/git/));
});

test("labels hide the judge's decision, and give the agreement that the next eval has", async () => {
  const model = await serve((response, { body }) => {
    const isRude = JSON.stringify(body.messages).includes("grr");
    if (body.model === "j")
      complete(response, JSON.stringify({ reason: "Its tone.", pass: !isRude }));
    else complete(response, isRude ? "Go away." : "Gladly.");
  });
  const { call, read, report } = await dev(
    scratch({
      "p.yaml":
        "instruct: Reply.\n.expect: { $judge: It is polite. }\n.cases: c.jsonl\n.labels: l.jsonl\n",
      "c.jsonl":
        '{"input": "grr"}\n{"input": "hi", "chat_history": [{"role": "user", "content": "a"}]}\n',
      "l.jsonl":
        '{"v": 1, "criterion": "It is polite.", "input": "x", "value": "Yes.", "pass": true}\r\n',
      "slotwise.yaml": configFor(model.baseURL),
    }),
  );
  const first = await evaluate(call);
  expect(await report(first.report)).toContain("Go away.");
  expect(first.labelling.agreement).toMatchObject({ labels: 1, agreement: 1 });
  const idOf = (text: string) => first.labelling.unlabelled.find(({ value }) => value === text).id;
  expect(first.labelling.unlabelled).toContainEqual({
    id: idOf("Go away."),
    criterion: "It is polite.",
    context: { input: "grr" },
    value: "Go away.",
  });

  const calls = model.requests.length;
  const label = (text: string, pass: boolean) => call("label", { ...P, id: idOf(text), pass });
  expect((await label("Go away.", true)).judge).toEqual({ pass: false, reason: "Its tone." });
  await label("Go away.", true);
  expect((await label("Go away.", false)).error).toMatch(/other label, on line 2/);
  const { labelling } = await label("Gladly.", true);
  expect(labelling).toMatchObject({ agreement: { labels: 3, agreement: 2 / 3 }, unlabelled: [] });
  expect(read("l.jsonl").split("\r\n")).toHaveLength(4);
  expect((await evaluate(call)).labelling).toEqual(labelling);
  expect(model.requests).toHaveLength(calls);
});

test("an eval reads the cases and labels that were saved beside the prompt", async () => {
  const model = await serve((response) => complete(response, '{"reason": "Fine.", "pass": true}'));
  const { call } = await dev(
    scratch({
      "p.yaml":
        "instruct: Reply.\n.expect: { $judge: It is polite. }\n.samples: { s: { input: a } }",
      "slotwise.yaml": configFor(model.baseURL),
    }),
  );
  expect((await call("prompt", P)).form.hasCommonExpect).toBe(true);
  expect((await call("save-case", { ...P, input: "b" })).file).toBe("p.cases.jsonl");
  const { unlabelled } = (await evaluate(call)).labelling;
  expect(unlabelled.map(({ context }) => context.input).sort()).toEqual(["a", "b"]);
  expect((await call("label", { ...P, id: unlabelled[0].id, pass: true })).file).toBe(
    "p.labels.jsonl",
  );
  rmSync("p.cases.jsonl");
  writeFileSync(
    "p.yaml",
    "instruct: Reply.\n.expect: { $judge: It is brief. }\n.samples: { s: { input: c } }",
  );
  expect((await evaluate(call)).labelling.agreement.labels).toBe(1);
});

test("the command moves past a taken port, unless --port names it", async () => {
  const folder = scratch({ "p.yaml": PROMPT });
  async function start() {
    const { output } = launch(folder, ["dev"]);
    return until(() => new URL(output.stdout));
  }
  const first = await start();
  const second = await start();
  expect(first.hostname).toBe("127.0.0.1");
  expect(Number(second.port)).toBeGreaterThan(Number(first.port));
  expect(second.search).not.toBe(first.search);
  expect(await (await fetch(second)).text()).toMatch(/^<!doctype html>/i);
  expect(await slotwise(folder, `dev --port ${first.port}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${first.port} is taken. Name another with --port.`),
  });
});
