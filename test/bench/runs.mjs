// What a run costs beside its model. BASELINE names the root of another build of slotwise, such as the last release.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { jsonSchema, Output, streamText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as slotwise from "slotwise";
import * as openai from "slotwise/openai";
import { compare, reportRatio } from "./measure.mjs";

const REPLY = JSON.stringify({
  severity: "P1",
  reason: "Logins fail for every user in one region. ".repeat(4),
});
const PIECES = REPLY.match(/.{1,4}/g);
const CHUNKS = [
  ...PIECES.map((content) => ({ delta: { content } })),
  { delta: {}, finish_reason: "stop" },
];
const BODY = `${CHUNKS.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join("")}data: [DONE]\n\n`;

/** Calls the tool first, where there is one. */
const modelOf = (pieces) => ({
  async *stream({ tools, messages }) {
    const isCalling = tools.length > 0 && messages.at(-1).role !== "tool";
    if (isCalling) yield { type: "tool-call", id: "c", name: "status", input: '{"region": "eu"}' };
    else for (const text of pieces) yield { type: "text", text };
    yield {
      type: "finish",
      finishReason: isCalling ? "tool-calls" : "stop",
      usage: { inputTokens: 90, outputTokens: 50 },
    };
  },
});

async function drain(stream) {
  for await (const _event of stream);
}

function casesOf({ createAgent, tool }, { openaiCompatible }) {
  const draftOn = (model) =>
    createAgent({ model })
      .role("You triage tickets.")
      .instruct("Judge it.")
      .output({ severity: "str", reason: "str" });
  const served = openaiCompatible({
    baseURL: "http://127.0.0.1/v1",
    model: "m",
    fetch: async () => new Response(BODY, { headers: { "content-type": "text/event-stream" } }),
  });
  const [whole, pieces, overHttp] = [modelOf([REPLY]), modelOf(PIECES), served].map(draftOn);
  const withTool = whole.tools([
    tool({ name: "status", input: { region: "str" }, run: () => "up" }),
  ]);
  let count = 0;
  const ticket = () => `Ticket ${count++}`;
  return {
    "a reply in one piece": () => whole.input(ticket()).start(),
    "a reply in 50 pieces": () => pieces.input(ticket()).start(),
    "a streamed reply": () => drain(pieces.input(ticket()).stream()),
    "a tool round": () => withTool.input(ticket()).start(),
    "openaiCompatible, no network": () => overHttp.input(ticket()).start(),
  };
}

function streamOnAiSdk() {
  const parts = [
    { type: "text-start", id: "t" },
    ...PIECES.map((delta) => ({ type: "text-delta", id: "t", delta })),
    { type: "text-end", id: "t" },
    {
      type: "finish",
      finishReason: { unified: "stop" },
      usage: { inputTokens: {}, outputTokens: {} },
    },
  ];
  const model = new MockLanguageModelV3({
    doStream: async () => ({ stream: ReadableStream.from(parts) }),
  });
  const output = Output.object({ schema: jsonSchema({ type: "object" }) });
  return drain(
    streamText({ model, output, system: "You triage tickets.", prompt: "Ticket" })
      .partialOutputStream,
  );
}

export async function runs() {
  const ours = casesOf(slotwise, openai);
  reportRatio(
    "a streamed run, against the AI SDK's streamText",
    await compare(ours["a streamed reply"], streamOnAiSdk),
    1,
  );
  if (!process.env.BASELINE) return;
  const load = (entry) => import(pathToFileURL(resolve(process.env.BASELINE, "dist", entry)));
  const theirs = casesOf(await load("index.js"), await load("openai.js"));
  for (const name of Object.keys(ours))
    reportRatio(`${name}, against the baseline`, await compare(ours[name], theirs[name], 10), 1);
}
