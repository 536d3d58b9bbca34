import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { createAgent, createRegistry } from "slotwise";
import { mcpPrompts } from "slotwise/mcp";
import { scriptedModel } from "slotwise/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { contents, errorOf, rejectionOf, userText } from "../support/helpers.js";

const SERVER = {
  command: process.execPath,
  args: ["node_modules/@modelcontextprotocol/server-everything/dist/index.js", "stdio"],
  stderr: "ignore",
} as const;
const agentOn = (client: any, options?: object, model?: any) =>
  createAgent({ model, prompts: createRegistry().addSource(mcpPrompts(client, options)) });

describe.each<[number, any, any]>([
  [1, ClientV1, StdioV1],
  [2, ClientV2, StdioV2],
])("server-everything, through version %i of the SDK", (_version, Client, Transport) => {
  const [client, transport] = [new Client({ name: "test", version: "1" }), new Transport(SERVER)];
  beforeAll(() => client.connect(transport));
  afterAll(() => client.close());

  test("lists its prompts beside the local ones, and refuses a clash", async () => {
    const listed = (name: string) => createRegistry().add(name, "x").addSource(mcpPrompts(client)).list();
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
    const draft = agentOn(client, {}, model).prompt("args-prompt").args({ city: "{state} ${state}", state: 7 });
    expect(errorOf(() => draft.getMessages()).code).toBe("needs-resolve");
    const resolved = await draft.resolve();
    expect(userText(resolved)).toContain("{state} ${state}, 7");
    await draft.start();
    expect(model.requests[0]!.messages).toEqual(resolved.getMessages());
  });

  test.each(["Text", "Blob"])("a %s resource arrives", async (resourceType) => {
    const content = contents(
      await agentOn(client).prompt("resource-prompt").args({ resourceType, resourceId: 1 }).resolve(),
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

  test("a server that does not answer, or has died, is an error", async () => {
    const ask = () => rejectionOf(agentOn(client, { timeoutMs: 200 }).prompt("simple-prompt").resolve());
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
      params?.cursor ? { prompts: [{ name: "second" }] } : { prompts: [{ name: "first" }], nextCursor: "2" },
    getPrompt: async () => ({ messages: blocks.map((content) => ({ role: "user", content })) }),
  };
  expect(contents(await agentOn(paged).prompt("second").resolve())).toEqual([
    blocks.map(({ type, mimeType, data }) => ({ type, mediaType: mimeType, data })),
  ]);
});
