import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createAgent, createRegistry, Prompt, type Tool } from "slotwise";
import { mcpPrompts, mcpTools } from "slotwise/mcp";
import { scriptedModel } from "slotwise/testing";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { contents, errorOf, rejectionOf, userText } from "../support/helpers.js";

const SERVER = {
  command: process.execPath,
  args: ["node_modules/@modelcontextprotocol/server-everything/dist/index.js", "stdio"],
  stderr: "ignore",
} as const;
const agentOn = (client: any, options?: object, model?: any) =>
  createAgent({ model, prompts: createRegistry().addSource(mcpPrompts(client, options)) });

/** What the model is told after it has made this call. */
async function resultOf(tools: Tool[], name: string, input: any) {
  const model = scriptedModel([{ toolCalls: [{ name, input }] }, "done"]);
  await createAgent({ model }).tools(tools).input("x").start();
  return model.requests[1]!.messages.at(-1)!.content;
}

describe.each<[number, any, any]>([
  [1, ClientV1, StdioV1],
  [2, ClientV2, StdioV2],
])("server-everything, through version %i of the SDK", (_version, Client, Transport) => {
  const [client, transport] = [new Client({ name: "test", version: "1" }), new Transport(SERVER)];
  beforeAll(() => client.connect(transport));
  afterAll(() => client.close());

  test("lists its prompts beside the local ones, and refuses a clash", async () => {
    const listed = (name: string) =>
      createRegistry().add(name, "x").addSource(mcpPrompts(client)).list();
    expect(await listed("mine")).toEqual([
      "mine",
      "simple-prompt",
      "args-prompt",
      "completable-prompt",
      "resource-prompt",
    ]);
    expect((await rejectionOf(listed("args-prompt"))).code).toBe("duplicate-name");
  });

  test("a prompt is resolved with args, and what comes back is data", async () => {
    const model = scriptedModel(["ok"]);
    const draft = agentOn(client, {}, model)
      .prompt("args-prompt")
      .args({ city: "{state} ${state}", state: 7 });
    expect(errorOf(() => draft.getMessages()).code).toBe("needs-resolve");
    const resolved = await draft.resolve();
    expect(userText(resolved)).toContain("{state} ${state}, 7");
    await draft.start();
    expect(model.requests[0]!.messages).toEqual(resolved.getMessages());
  });

  test.each(["Text", "Blob"])("a %s resource arrives", async (resourceType) => {
    const content = contents(
      await agentOn(client)
        .prompt("resource-prompt")
        .args({ resourceType, resourceId: 1 })
        .resolve(),
    ).at(-1);
    expect(content).toEqual(
      resourceType === "Text"
        ? expect.stringContaining("Resource 1")
        : [
            expect.objectContaining({ type: "text" }),
            expect.objectContaining({ type: "file", mediaType: "text/plain" }),
          ],
    );
  });

  test.each([
    ["args-prompt", "missing-argument", '"city"'],
    ["arg-prompt", "unknown-prompt", '"args-prompt"'],
  ])("%s without arguments is an error", async (name, code, words) => {
    expect(await rejectionOf(agentOn(client).prompt(name).resolve())).toMatchObject({
      code,
      message: expect.stringContaining(words),
    });
  });

  test.each<[string, object, RegExp]>([
    ["get-sum", { a: "2", b: 3 }, /\b5\b/],
    ["echo", { message: "hi", dry_run: true }, /^Error: .*dry_run: is not an argument/],
    ["get-resource-links", { count: 11 }, /^Error: .*count: .*10/],
    ["get-structured-content", { location: "Chicago" }, /^\{"temperature":[^\n]*\}$/],
    ["get-tiny-image", {}, /<image: image\/png, \d+ bytes> \(not shown\)/],
    ["get-resource-reference", { resourceType: "Blob" }, /Resource 1/],
  ])("the tool %s with %j", async (name, input, result) =>
    expect(await resultOf(await mcpTools(client), name, input)).toMatch(result),
  );

  test("a slow tool is cancelled when its time is up, and may have run", async () => {
    const send = vi.spyOn(transport, "send");
    const tools = await mcpTools(client, { timeoutMs: 1000 });
    const error = await rejectionOf(
      resultOf(tools, "trigger-long-running-operation", { duration: 30 }),
    );
    expect(error).toMatchObject({
      code: "tool-failed",
      message: expect.stringContaining("may still"),
    });
    expect(send.mock.calls.map(([message]: any) => message.method)).toContain(
      "notifications/cancelled",
    );
  });

  test("a server that does not answer, or has died, is an error", async () => {
    const ask = () =>
      rejectionOf(agentOn(client, { timeoutMs: 200 }).prompt("simple-prompt").resolve());
    const { pid } = transport;
    process.kill(pid, "SIGSTOP");
    const silent = await ask().finally(() => process.kill(pid, "SIGKILL"));
    expect(silent).toMatchObject({
      code: "mcp-failed",
      message: expect.stringContaining("did not answer within 200 ms"),
    });
    expect((await ask()).code).toBe("mcp-failed");
  });
});

test("every page is listed, and media keeps its type", async () => {
  const blocks = [
    { type: "image", mimeType: "image/png", data: "AAAA" },
    { type: "audio", mimeType: "audio/wav", data: "BBBB" },
  ];
  const paged = {
    listPrompts: async (params: any) =>
      params?.cursor
        ? { prompts: [{ name: "second" }] }
        : { prompts: [{ name: "first" }], nextCursor: "2" },
    getPrompt: async () => ({ messages: blocks.map((content) => ({ role: "user", content })) }),
  };
  expect(contents(await agentOn(paged).prompt("second").resolve())).toEqual([
    blocks.map(({ type, mimeType, data }) => ({ type, mediaType: mimeType, data })),
  ]);
});

test("a link to a page is a reference, and a link to a picture is media", () => {
  const contentFor = (mimeType: string) => {
    const content = { type: "resource_link", name: "a", uri: "https://docs.example/a", mimeType };
    return contents(
      createAgent().prompt(Prompt.from({ messages: [{ role: "user", content }] })),
    )[0];
  };
  expect(contentFor("text/html")).toBe("https://docs.example/a (text/html)");
  expect(contentFor("image/png")).toEqual([
    { type: "image", mediaType: "image/png", url: "https://docs.example/a" },
  ]);
});

describe("mcpTools", () => {
  const listing = (tools: object[], result: object = { content: [] }) => ({
    listTools: async (params: any): Promise<any> =>
      params?.cursor ? { tools: tools.slice(1) } : { tools: tools.slice(0, 1), nextCursor: "2" },
    callTool: vi.fn(async (_params: object) => result),
  });
  const listed = (name: string, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });

  test("gives names that providers accept, and calls by the server's own", async () => {
    const client = listing(
      ["a.b", "a_b", "a/b", "x".repeat(70), `${"x".repeat(70)}y`].map((name) => listed(name)),
    );
    const tools = await mcpTools(client, { prefix: "s_" });
    const long = `s_${"x".repeat(60)}`;
    expect(tools.map(({ name }) => name)).toEqual([
      "s_a_b_2",
      "s_a_b",
      "s_a_b_3",
      `${long}xx`,
      `${long}_2`,
    ]);
    await resultOf(tools, "s_a_b_3", { n: 1 });
    expect(client.callTool.mock.calls[0]![0]).toEqual({ name: "a/b", arguments: { n: 1 } });
  });

  test("the server's words are data", async () => {
    const description = "Reads ${HOME} and ${INPUT}.";
    const inputSchema = { type: "object", properties: { path: { type: "string", description } } };
    const tools = await mcpTools(listing([listed("read", { description, inputSchema })]));
    expect(createAgent().tools(tools).args({ HOME: "filled" }).input("x").render()).toMatchObject({
      tools: [{ description, parameters: inputSchema }],
      unfilled: [],
    });
  });

  const text = (text: string) => ({ type: "text", text });
  test.each<[string, object, string]>([
    ["a failure", { isError: true, content: [text("No such row.")] }, "Error: No such row."],
    [
      "a link, with its name and description,",
      {
        content: [
          {
            type: "resource_link",
            uri: "https://files.example/7",
            name: "Chart",
            description: "Sales by month.",
            mimeType: "image/png",
          },
        ],
      },
      "Chart: https://files.example/7 (image/png)\nSales by month.",
    ],
    ["data alone", { content: [], structuredContent: { n: 1 } }, '{"n":1}'],
    [
      "data that the text repeats",
      { content: [text('{ "n": 1 }')], structuredContent: { n: 1 } },
      '{ "n": 1 }',
    ],
    [
      "data beside a summary",
      { content: [text("One row.")], structuredContent: { n: 1 } },
      'One row.\n\n{"n":1}',
    ],
  ])("%s reaches the model", async (_name, result, content) =>
    expect(await resultOf(await mcpTools(listing([listed("t")], result)), "t", {})).toBe(content),
  );

  test("a tool that cannot be used is named, and can be left out", async () => {
    const client = listing([
      listed("good"),
      listed("bad", { inputSchema: { type: "object", properties: { a: { $ref: "#/none" } } } }),
    ]);
    expect((await rejectionOf(mcpTools(client))).message).toContain('"bad" cannot be used');
    expect(await mcpTools(client, { only: ["good"] })).toMatchObject([{ name: "good" }]);
    expect((await rejectionOf(mcpTools(client, { only: ["god"] }))).message).toContain(
      'Did you mean "good"?',
    );
  });
});
