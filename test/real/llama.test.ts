// The model has random weights, so only the server's grammar makes its replies fit. That tests the wire, not the wording.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createAgent, createMemory, field, file, jsonSchema, oneOf, tool } from "slotwise";
import { fromAiSdk } from "slotwise/ai-sdk";
import { openaiCompatible } from "slotwise/openai";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { slotwise } from "../support/command.js";
import { collect, rejectionOf, scratch } from "../support/helpers.js";
import { freePort, startServer } from "../support/processes.js";

const port = await freePort();
const baseURL = `http://127.0.0.1:${port}/v1`;
// This server sometimes drops a connection that is reused between streams.
const headers = { connection: "close" };
const SHAPE = {
  severity: field(oneOf(["P0", "P1"]), "how urgent", true),
  reason: field("str", "why", true),
  urgent: "bool",
};

function startLlama(port: number, ...more: string[]) {
  const options = [
    "-m",
    ".cache/tiny.gguf",
    "--host",
    "127.0.0.1",
    "--port",
    port,
    "-c",
    8192,
    "-t",
    1,
    "-np",
    1,
  ];
  return startServer("llama-server", [...options, "--offline", ...more], /listening on/);
}

beforeAll(() => {
  mkdirSync(".cache", { recursive: true });
  execFileSync(process.execPath, ["test/real/make-tiny-gguf.mjs", ".cache/tiny.gguf"]);
  return startLlama(port);
});

describe.each([
  ["openaiCompatible", openaiCompatible({ baseURL, model: "tiny", headers })],
  [
    "fromAiSdk",
    fromAiSdk(
      createOpenAICompatible({
        name: "llama",
        baseURL,
        headers,
        includeUsage: true,
        supportsStructuredOutputs: true,
      })("tiny"),
    ),
  ],
])("%s", (_name, model) => {
  const draft = (seed: number) =>
    createAgent({ model })
      .role("You triage tickets.")
      .input("Logins fail.")
      .options({ seed, maxTokens: 2000 });

  test.each([1, 2, 3])(
    "a native output streams its fields and gives typed data, with seed %i",
    async (seed) => {
      const events: any[] = await collect(draft(seed).output(SHAPE, { native: true }).stream());
      const { data, usage, attempts } = events.at(-1).result;
      expect({ data, attempts }).toMatchObject({
        data: { severity: expect.stringMatching(/^P[01]$/) },
        attempts: 1,
      });
      const sinceReset = events.slice(events.findLastIndex(({ type }) => type === "reset") + 1);
      expect(
        sinceReset
          .filter(({ path }) => path === "reason")
          .map(({ delta = "" }) => delta)
          .join(""),
      ).toBe(data.reason);
      expect(usage.inputTokens).toBeGreaterThan(50);
    },
  );

  test("noise is sent back for correction, and ends as an error", async () => {
    const error = await rejectionOf(draft(1).output(SHAPE).start());
    expect(["no_payload", "truncated", "missing", "invalid"]).toContain(error.code);
    expect(error.attempts!.length).toBeGreaterThan(1);
  });

  test("a reply at the token limit is truncated, and too long a prompt is the server's error", async () => {
    expect(
      (
        await rejectionOf(
          draft(1).output(SHAPE, { native: true }).options({ maxTokens: 3 }).start(),
        )
      ).code,
    ).toBe("truncated");
    expect(await rejectionOf(draft(1).input("long ".repeat(5000)).start())).toMatchObject({
      code: "model-failed",
      status: 400,
    });
  });

  test("a forced tool call runs its whole loop", async () => {
    const run = vi.fn(({ region }) => ({ region, isUp: true }));
    const status = tool({
      name: "status",
      input: { region: field(oneOf(["eu", "us"]), "where", true) },
      run,
    });
    const result = await draft(1).tools([status]).toolChoice("required").run();
    expect(run).toHaveBeenCalledWith(
      { region: expect.stringMatching(/^(?:eu|us)$/) },
      expect.anything(),
    );
    expect(result.status).toBe("done");
    expect(
      result.messages
        .slice(2)
        .map(({ role }) => role)
        .join(" "),
    ).toMatch(/^(?:assistant (?:tool )+)+assistant$/);
  });
});

test("a tool that is forced by name is called, though its schema has references and patterns", async () => {
  const place = { type: "object", properties: { zip: { type: "string", pattern: "^\\d*" } } };
  const input = jsonSchema({
    type: "object",
    properties: { isUp: { type: "boolean" }, at: { $ref: "#/$defs/place" } },
    required: ["isUp"],
    $defs: { place },
  });
  const agent = createAgent({ model: openaiCompatible({ baseURL, model: "tiny", headers }) });
  const draft = agent
    .tools([tool({ name: "other" }), tool({ name: "report", input })])
    .toolChoice("report");
  const { toolCalls } = await draft.input("x").options({ seed: 1, maxTokens: 2000 }).run();
  expect(toolCalls[0]).toMatchObject({ name: "report", input: { isUp: expect.any(Boolean) } });
});

test("a template that wants one system message and alternating roles takes every request", async () => {
  const template = `{% for m in messages %}
    {% set wanted = "system" if loop.first else "user" if loop.index0 % 2 == 1 else "assistant" %}
    {% if messages[0].role == "system" and m.role != wanted %}{{ raise_exception("Roles are out of order") }}{% endif %}
    <|im_start|>{{ m.role }} {{ m.content }}<|im_end|>{% endfor %}<|im_start|>assistant`;
  const strictPort = await freePort();
  onTestFinished(await startLlama(strictPort, "--jinja", "--chat-template", template));
  const model = openaiCompatible({
    baseURL: `http://127.0.0.1:${strictPort}/v1`,
    model: "tiny",
    headers,
    maxRetries: 0,
  });
  const chat = createAgent({ model })
    .system("You help.")
    .developer("Be brief.")
    .memory(createMemory(), { id: "a", maxMessages: 3 })
    .attachment(file(Buffer.from("# Notes"), { filename: "notes.md" }))
    .output({ isUp: field("bool", undefined, true) }, { native: true })
    .options({ seed: 1, maxTokens: 400 });
  for (const input of ["One?", "Two?", "Three?"])
    expect(await chat.input(input).start()).toEqual({ isUp: expect.any(Boolean) });
  const outOfOrder = chat.chatHistory([{ role: "user", content: "Sent as given." }]).input("Four?");
  expect((await rejectionOf(outOfOrder.start())).message).toContain("Roles are out of order");
});

test("the command runs a prompt file", async () => {
  const folder = scratch({
    "p.yaml":
      "instruct: Classify.\noptions: { seed: 1 }\noutput:\n  $native: true\n  severity: { $type: 'Literal[P0, P1]', $ensure: true }",
  });
  const { stdout } = await slotwise(
    folder,
    `run p.yaml --input Help. --base-url ${baseURL} --model tiny`,
  );
  expect(JSON.parse(stdout)).toEqual({ severity: expect.stringMatching(/^P[01]$/) });
});

test("a history that moves in steps is read from the server's prompt cache", async () => {
  const agent = createAgent({ model: openaiCompatible({ baseURL, model: "tiny", headers }) });
  async function cachedShare(step: number): Promise<number> {
    const store = createMemory();
    const chat = agent.memory(store, { id: "c", maxMessages: 40, step, record: false });
    let [cached, all] = [0, 0];
    for (let turn = 0; turn < 120; turn++) {
      const question = `Question ${turn}: where is my order?`;
      if (turn >= 20) {
        // The random model never stops in time, and the error has the usage too.
        const run = chat.input(question).options({ maxTokens: 1 }).run();
        const { usage } = await run.catch((error) => error);
        cached += usage.cachedTokens;
        all += usage.inputTokens;
      }
      store.append("c", [
        { role: "user", content: question },
        { role: "assistant", content: `It ships on day ${turn}.` },
      ]);
    }
    console.log(`step ${step}: ${cached} of ${all} input tokens were cached`);
    return cached / all;
  }
  expect(await cachedShare(1)).toBeLessThan(0.2);
  expect(await cachedShare(20)).toBeGreaterThan(0.75);
});
