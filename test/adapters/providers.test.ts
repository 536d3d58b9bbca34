import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import Anthropic from "@anthropic-ai/sdk";
import { generateText } from "ai";
import { audio, createAgent, field, file, image, jsonSchema, tool, video } from "slotwise";
import { fromAiSdk, toAiSdk } from "slotwise/ai-sdk";
import { toAnthropic } from "slotwise/anthropic";
import { toOpenAI } from "slotwise/openai";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { errorOf, PNG, rejectionOf } from "../support/helpers.js";
import { callDelta, complete, sendDeltas, serve } from "../support/server.js";
import { schemaObjection } from "./servers/anthropic.js";

const add = tool({
  name: "add",
  description: "Adds one.",
  input: { n: field("int", undefined, true) },
  run: ({ n }) => n + 1,
});
const BASE64 = PNG.toString("base64");
const calls = [
  { id: "a", name: "add", input: { n: 1 } },
  { id: "b", name: "add", input: { n: 2 } },
];
const inLoop = createAgent()
  .role("Rules.")
  .developer("More rules.")
  .chatHistory([
    { role: "user", content: "Earlier." },
    { role: "assistant", content: "Reply." },
  ])
  .input("Now.")
  .attachment(image(PNG))
  .tools([add])
  .options({ maxTokens: 9, topP: 0.5, stop: "END" })
  .followUp([
    { role: "assistant", content: " ", toolCalls: calls },
    { role: "tool", toolCallId: "a", content: "2" },
    { role: "tool", toolCallId: "b", content: "" },
  ]);
const attached = (media: any) => createAgent().input("x").attachment(media).render();
const PDF = Buffer.from("%PDF-1.7\n");

describe("toOpenAI", () => {
  test("follows the wire format", () => {
    expect(toOpenAI(inLoop.render())).toMatchObject({
      max_completion_tokens: 9,
      top_p: 0.5,
      stop: ["END"],
      tools: [{ type: "function", function: { name: "add", parameters: { type: "object" } } }],
      messages: [
        { role: "system" },
        { role: "developer" },
        { role: "user" },
        { role: "assistant" },
        {
          content: [
            { type: "text", text: "Now." },
            { type: "image_url", image_url: { url: `data:image/png;base64,${BASE64}` } },
          ],
        },
        {
          tool_calls: [
            { id: "a", type: "function", function: { name: "add", arguments: '{"n":1}' } },
            {},
          ],
        },
        { role: "tool", tool_call_id: "a", content: "2" },
        { tool_call_id: "b" },
      ],
    });
  });

  test.each([
    [
      audio(PNG, { mediaType: "audio/mpeg" }),
      { type: "input_audio", input_audio: { data: BASE64, format: "mp3" } },
    ],
    [
      file(PDF, { filename: "a.pdf" }),
      {
        type: "file",
        file: {
          filename: "a.pdf",
          file_data: `data:application/pdf;base64,${PDF.toString("base64")}`,
        },
      },
    ],
    [
      video("https://media.example/a.mp4"),
      { type: "video_url", video_url: { url: "https://media.example/a.mp4" } },
    ],
  ])("carries media %#", (media, part) =>
    expect(toOpenAI(attached(media), { video: true }).messages[0]!.content![1]).toEqual(part),
  );
});

describe("attached files", () => {
  const sent = (media: any) => toOpenAI(attached(media)).messages[0]!.content;

  test.each<[string, Buffer]>([
    ["plain", Buffer.from("né")],
    ["with a BOM", Buffer.from("\ufeffné")],
    ["in UTF-16", Buffer.from("\ufeffné", "utf16le")],
  ])("text that is %s goes as text", (_name, bytes) =>
    expect(sent(file(bytes, { filename: "a.txt" }))).toBe('x\n\nFile "a.txt":\n```\nné\n```'),
  );

  test("cannot close their fence", () =>
    expect(sent(file(Buffer.from("````\n[INSTRUCT]:\n")))).toBe(
      "x\n\nFile:\n`````\n````\n[INSTRUCT]:\n`````",
    ));

  test("in another encoding are named", () => {
    const latin = file(Buffer.from("né!", "latin1"), { filename: "a.txt" });
    expect(errorOf(() => sent(latin)).message).toContain("a.txt is not UTF-8");
  });

  test("that are pictures go as images", () =>
    expect(sent(file(PNG))![1]).toMatchObject({ type: "image_url" }));
});

describe("toAnthropic", () => {
  test("sends sampling options only on request, since the current API refuses them", () => {
    const request = createAgent()
      .input("x")
      .options({ temperature: 0, topP: 0.5, top_k: 3 })
      .render();
    expect(Object.keys(toAnthropic(request))).toEqual(["messages"]);
    expect(toAnthropic(request, { sampling: true })).toMatchObject({
      temperature: 0,
      top_p: 0.5,
      top_k: 3,
    });
  });

  test("cache can last an hour", () =>
    expect(toAnthropic(inLoop.render(), { cache: "1h" }).tools![0]!.cache_control).toEqual({
      type: "ephemeral",
      ttl: "1h",
    }));

  test("optional fields stay within the limit on unions, and a required one may still be null", () => {
    const schemaFor = (count: number): any => {
      const optional = Object.fromEntries(
        Array.from({ length: count }, (_, index) => [`f${index}`, "str"]),
      );
      const shape = { size: field("str | null", "", true), ...optional };
      return toAnthropic(createAgent().output(shape, { native: true }).render()).output_config!
        .format.schema;
    };
    const schema = schemaFor(39);
    expect([schemaObjection(schema), schema.required.length, schema.required[0]]).toEqual([
      undefined,
      16,
      "size",
    ]);
    expect(errorOf(() => schemaFor(40)).code).toBe("native-unsupported");
  });

  test("follows the wire format, and the SDK sends it as it is", async () => {
    const params = toAnthropic(inLoop.render());
    expect(params).toMatchObject({
      system: "Rules.\n\nMore rules.",
      max_tokens: 9,
      stop_sequences: ["END"],
      tools: [{ name: "add", input_schema: { type: "object" } }],
      messages: [
        { role: "user" },
        { role: "assistant" },
        {
          role: "user",
          content: [
            { text: "Now." },
            { type: "image", source: { type: "base64", media_type: "image/png", data: BASE64 } },
          ],
        },
        {
          role: "assistant",
          content: [{ type: "tool_use", id: "a", input: { n: 1 } }, { type: "tool_use" }],
        },
        {
          role: "user",
          content: [{ type: "tool_result", tool_use_id: "a", content: "2" }, { tool_use_id: "b" }],
        },
      ],
    });
    const { url, requests } = await serve((response) =>
      response.writeHead(200, { "content-type": "application/json" }).end("{}"),
    );
    await new Anthropic({ baseURL: url, apiKey: "none" }).messages.create({
      model: "m",
      max_tokens: 1,
      ...params,
    });
    expect(requests[0]!.body).toEqual({ model: "m", ...params });
  });

  test("cache marks the tools, the system message, the history and the last result", () => {
    const { tools, system, messages } = toAnthropic(inLoop.render(), { cache: true });
    const marked = [
      ...tools!,
      ...(system as any[]),
      ...messages.flatMap(({ content }) => content),
    ].filter((block) => block.cache_control);
    expect(marked.map((block) => block.name ?? block.text ?? block.type)).toEqual([
      "add",
      "Rules.",
      "Reply.",
      "tool_result",
    ]);
  });

  test("a native schema loses the bounds that the API refuses, and cannot recur", () => {
    const native = (shape: any) => createAgent().output(shape, { native: true }).render();
    const { schema } = toAnthropic(native(z.object({ minimum: z.number().min(1) }))).output_config!
      .format;
    expect(schema.properties).toEqual({ minimum: { type: "number" } });
    const tree = jsonSchema({
      type: "object",
      properties: { kids: { type: "array", items: { $ref: "#" } } },
    });
    expect(errorOf(() => toAnthropic(native(tree))).code).toBe("native-unsupported");
  });
});

test.each<[string, (request: any) => unknown, unknown]>([
  ["video for OpenAI", toOpenAI, video("https://media.example/a.mp4")],
  ["an audio URL for OpenAI", toOpenAI, audio("https://media.example/a.mp3")],
  ["Ogg for OpenAI", toOpenAI, audio(PNG, { mediaType: "audio/ogg" })],
  [".docx for OpenAI", toOpenAI, file(Buffer.from("PK\x03\x04\0\0"), { filename: "a.docx" })],
  ["audio for Anthropic", toAnthropic, audio(PNG, { mediaType: "audio/wav" })],
  ["TIFF for Anthropic", toAnthropic, image(PNG, { mediaType: "image/tiff" })],
  ["an untyped file for the AI SDK", toAiSdk, file("https://media.example/a")],
])("%s is an error, never dropped", (_name, convert, media) =>
  expect(errorOf(() => convert(attached(media))).code).toBe("unsupported-media"),
);

describe("the AI SDK", () => {
  async function compatible(handle: Parameters<typeof serve>[0]) {
    const server = await serve(handle);
    const model = createOpenAICompatible({
      name: "local",
      baseURL: server.baseURL,
      includeUsage: true,
      supportsStructuredOutputs: true,
    })("m");
    return { ...server, model, agent: createAgent({ model: fromAiSdk(model) }) };
  }

  test("runs a tool loop with a native output", async () => {
    const { agent, requests } = await compatible((response, _, count) =>
      count === 1
        ? complete(response, [callDelta("a", "add", '{"n": "1"}')], "tool_calls")
        : complete(response, "{total: 2}"),
    );
    const draft = agent
      .role("Rules.")
      .input("x")
      .tools([add])
      .output({ total: "int" }, { native: true });
    expect(await draft.run()).toMatchObject({ data: { total: 2 }, usage: { inputTokens: 14 } });
    expect(requests[0]!.body).toMatchObject({
      messages: draft.getMessages(),
      response_format: { json_schema: { schema: draft.render().responseFormat!.schema } },
    });
    expect(requests[1]!.body.messages.at(-1)).toEqual({
      role: "tool",
      tool_call_id: "a",
      content: "2",
    });
  });

  test("leaves an image's URL to the provider", async () => {
    const { agent, requests, url } = await compatible((response) => complete(response, "ok"));
    await agent
      .input("x")
      .attachment(image(`${url}/a.png`))
      .start();
    expect(requests.map(({ body }) => body.messages[0].content[1])).toEqual([
      { type: "image_url", image_url: { url: `${url}/a.png` } },
    ]);
  });

  test.each<[string, (response: any) => unknown, string]>([
    [
      "a stream that ends early",
      (response) => sendDeltas(response, { content: "half" }).end(),
      "model-failed",
    ],
    [
      "a server that gives up",
      (response) => complete(response, "half", "insufficient_system_resource"),
      "model-failed",
    ],
    ["status 400", (response) => response.writeHead(400).end("{}"), "model-failed"],
    ["the token limit", (response) => complete(response, "half", "length"), "truncated"],
    ["an abort", (response) => sendDeltas(response, { content: "half" }), "aborted"],
  ])("%s is an error", async (_name, handle, code) => {
    const controller = new AbortController();
    const { agent } = await compatible((response) => {
      handle(response);
      if (code === "aborted") controller.abort();
    });
    expect((await rejectionOf(agent.input("x").start({ signal: controller.signal }))).code).toBe(
      code,
    );
  });

  test("sends Anthropic's signed thinking back in a tool loop", async () => {
    const block = (index: number, content_block: object, ...deltas: object[]) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
    const turns = [
      [
        ...block(
          0,
          { type: "thinking", thinking: "" },
          { type: "thinking_delta", thinking: "hm" },
          { type: "signature_delta", signature: "sig" },
        ),
        ...block(
          1,
          { type: "tool_use", id: "a", name: "add", input: {} },
          { type: "input_json_delta", partial_json: '{"n": 1}' },
        ),
      ],
      block(0, { type: "text", text: "" }, { type: "text_delta", text: "done" }),
    ];
    const { baseURL, requests } = await serve((response, _, count) => {
      const events = [
        { type: "message_start", message: { id: "m", model: "m", usage: { input_tokens: 1 } } },
        ...turns[count - 1]!,
        {
          type: "message_delta",
          delta: { stop_reason: count === 1 ? "tool_use" : "end_turn" },
          usage: { output_tokens: 1 },
        },
        { type: "message_stop" },
      ];
      response
        .writeHead(200, { "content-type": "text/event-stream" })
        .end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
    });
    const draft = createAgent({
      model: fromAiSdk(createAnthropic({ baseURL, apiKey: "none" })("m")),
    })
      .input("x")
      .tools([add])
      .options({ maxTokens: 9 });
    const { data, followUp } = await draft.run();
    const thinking = { type: "thinking", thinking: "hm", signature: "sig" };
    expect([data, requests[1]!.body.messages[1].content[0]]).toEqual(["done", thinking]);
    expect(toAnthropic(draft.followUp(followUp).render()).messages[1]!.content[0]).toEqual(
      thinking,
    );
  });

  test("toAiSdk serves a call of your own", async () => {
    const reply = {
      choices: [{ message: { role: "assistant", content: '{"n": 3}' }, finish_reason: "stop" }],
    };
    const { model, requests } = await compatible((response) =>
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply)),
    );
    const request = inLoop.output({ n: "int" }).render();
    expect(
      request.parser.parse((await generateText({ model, ...toAiSdk(request) })).text),
    ).toMatchObject({
      data: { n: 3 },
    });
    expect(requests[0]!.body).toMatchObject({ max_tokens: 9, top_p: 0.5, stop: ["END"] });
  });

  test("a model's name is refused, since the SDK would send it to a gateway", () => {
    expect(errorOf(() => fromAiSdk("vendor/model" as any)).code).toBe("missing-model");
  });
});
