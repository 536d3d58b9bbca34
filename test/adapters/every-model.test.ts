// What every way to a model must do. The servers refuse what their providers refuse, so a run that succeeds kept the rules.
import { once } from "node:events";
import { createAgent, createMemory, field, file, oneOf, tool } from "slotwise";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { collect, rejectionOf } from "../support/helpers.js";
import { anthropic } from "./servers/anthropic.js";
import { deepseek, gemini, mistral, openRouter } from "./servers/chat.js";
import { google } from "./servers/google.js";
import { type Reply, scripted, type Turn, USAGE } from "./servers/provider.js";
import { responses } from "./servers/responses.js";

const COUNT = { n: field("int", "how many", true) };
const calling = (...cities: string[]): Turn => ({
  reasoning: "Look it up.",
  calls: cities.map((city) => ({ name: "weather", input: { city } })),
});
const saying = (text: string): Turn => ({ reasoning: "Now answer.", text: [text] });

describe.each([deepseek, gemini, mistral, openRouter, anthropic, responses, google])(
  "$name",
  (provider) => {
    async function asking(replies: Reply[], options = {}) {
      const server = await scripted(provider, replies);
      const run = vi.fn(({ city }) => `Sun in ${city}`);
      const weather = tool({
        name: "weather",
        input: { city: field("str", "where", true), day: "str" },
        run,
      });
      const draft = createAgent({ model: server.model, ...options })
        .system("You help.")
        .developer("Be brief.")
        .input("Go.");
      return {
        ...server,
        draft,
        run,
        withTools: draft.tools([weather]),
        sent: () => JSON.stringify(server.requests.at(-1)!.body),
      };
    }

    test("text and reasoning stream apart", async () => {
      const { draft, sent } = await asking([{ reasoning: "hm", text: ["Hé", "llo"] }]);
      const events: any[] = await collect(draft.stream());
      const textOf = (type: string) =>
        events.flatMap((event) => (event.type === type ? event.text : []));
      expect([textOf("reasoning").join(""), textOf("text")]).toEqual(["hm", ["Hé", "llo"]]);
      expect(events.at(-1).result).toMatchObject({ data: "Héllo", reasoning: "hm" });
      expect(sent()).toContain(String.raw`You help.\n\nBe brief.`);
    });

    test("each request is on record, and usage is their sum", async () => {
      const { calls, usage } = await (await asking([calling("Oslo"), "Sunny."])).withTools.run();
      const each = {
        model: "model-1",
        usage: USAGE,
        durationMs: expect.any(Number),
        firstTokenMs: expect.any(Number),
      };
      expect(calls).toMatchObject([
        { ...each, responseId: "response1", finishReason: "tool-calls" },
        { ...each, responseId: "response2", finishReason: "stop" },
      ]);
      expect(usage).toMatchObject({
        inputTokens: 60,
        cachedTokens: 40,
        outputTokens: 24,
        reasoningTokens: 10,
      });
    });

    test.each([100, 7, 3])(
      "tools work with memory over several turns, in a window of %i",
      async (maxMessages) => {
        const cities = ["Oslo", "Rome", "Bern", "Riga"];
        const { withTools, run, sent } = await asking(
          cities.flatMap((city) => [calling(city, "Lima"), saying(`${city}: sun`)]),
        );
        const chat = withTools
          .instruct("Use the tool.")
          .memory(createMemory(), { id: "a", maxMessages });
        for (const city of cities)
          expect(await chat.info({ city }).input(`${city}?`).start()).toBe(`${city}: sun`);
        expect(run).toHaveBeenCalledTimes(8);
        expect(sent()).toContain("Sun in Riga");
        expect(sent().includes("Sun in Oslo")).toBe(maxMessages === 100);
      },
    );

    test("a history that another model wrote, and a blank reply in memory, do no harm", async () => {
      const { withTools } = await asking([calling("Oslo"), saying("Sunny.")]);
      const store = createMemory();
      store.append("a", [
        { role: "user", content: "Hi." },
        { role: "assistant", content: "Hello." },
        { role: "user", content: "Go." },
        { role: "assistant", content: " " },
      ]);
      expect(await withTools.memory(store, { id: "a" }).start()).toBe("Sunny.");
    });

    test("a call that the caller answers goes on through followUp", async () => {
      const { draft } = await asking([calling("Oslo"), saying("Sunny.")]);
      const manual = draft.tools([tool({ name: "weather", input: { city: "str" } })]);
      const { followUp, toolCalls } = await manual.run();
      const stored = JSON.parse(JSON.stringify(followUp));
      expect(
        await manual
          .followUp([...stored, { role: "tool", toolCallId: toolCalls[0]!.id, content: "Sun" }])
          .start(),
      ).toBe("Sunny.");
    });

    test.each<[string, Reply[]]>([
      ["a wrong reply", [saying('{"n": "many"}')]],
      ["an empty reply", [{}]],
      ["a reply that is repeated", [saying("No."), saying("No."), saying("Never.")]],
      ["an empty reply after a tool", [calling("Oslo"), {}]],
    ])("%s is corrected", async (_name, replies) => {
      const { withTools } = await asking([...replies, saying('{"n": 2}')]);
      expect(await withTools.output(COUNT).start()).toEqual({ n: 2 });
    });

    test("corrections and tool rounds can take turns", async () => {
      const replies = [
        saying("No."),
        calling("Oslo"),
        saying("No."),
        saying("No."),
        calling("Rome"),
        saying('{"n": 2}'),
      ];
      const { withTools, run } = await asking(replies);
      expect(await withTools.output(COUNT).run()).toMatchObject({ data: { n: 2 }, attempts: 4 });
      expect(run).toHaveBeenCalledTimes(2);
    });

    test("a native schema is one that the server can compile", async () => {
      const data = { mail: "a@example.com", day: "2026-01-05", n: 3, size: null };
      const { draft, requests } = await asking([JSON.stringify(data), '{"size": "S"}']);
      const checked = z.object({
        mail: z.email(),
        day: z.iso.date(),
        n: z.int().min(1),
        size: z.enum(["S", "L"]).nullable(),
      });
      expect(await draft.output(checked, { native: true }).start()).toEqual(data);
      expect(Object.keys(provider.schemaOf(requests[0]!.body).properties)).toEqual(
        Object.keys(data),
      );
      const optional = Object.fromEntries(
        Array.from({ length: 20 }, (_, index) => [`f${index}`, "str"]),
      );
      const wide = { size: field(oneOf(["S", "L", null]), "which", true), ...optional };
      expect(await draft.output(wide, { native: true }).start()).toEqual({ size: "S" });
    });

    test("a forced tool is called, or the run fails", async () => {
      const { withTools, run } = await asking([calling("Oslo"), "Sunny.", "It is surely sunny."]);
      expect(await withTools.toolChoice({ name: "weather" }).start()).toBe("Sunny.");
      expect((await rejectionOf(withTools.toolChoice("required").start())).code).toBe(
        "tool-not-called",
      );
      expect(run).toHaveBeenCalledOnce();
    });

    test("a text file goes as text", async () => {
      const { draft, sent } = await asking(["ok"]);
      await draft
        .attachment(file(Buffer.from("export const a = 1;"), { filename: "a.ts" }))
        .start();
      expect(sent()).toContain("export const a = 1;");
    });

    test.each<[Turn["end"], string]>([
      ["length", "truncated"],
      ["filter", "refused"],
      ["unknown", "model-failed"],
      ["cut", "model-failed"],
      ["error", "model-failed"],
    ])(
      "a reply that ends with %s is %s: it keeps its text, and runs no tool",
      async (end, code) => {
        const { withTools, run, requests } = await asking([
          { ...calling("Oslo"), text: ["The first half"], end },
        ]);
        const store = createMemory();
        const error = await rejectionOf(withTools.memory(store, { id: "a" }).start());
        expect(error).toMatchObject({
          code,
          attempts: [{ text: "The first half" }],
          calls: [{ firstTokenMs: expect.any(Number) }],
        });
        expect(error.message).not.toContain("is up");
        if (end === "error") expect(error.message).toContain("Overloaded");
        else if (end !== "cut") expect(error.usage).toMatchObject(USAGE);
        expect([run.mock.calls, store.read("a"), requests.length]).toEqual([[], [], 1]);
      },
    );

    test("a refused request gives the server's words, status and code, and what the run had cost", async () => {
      const { withTools, refuse } = await asking([
        calling("Oslo"),
        (response) => refuse(response, "Too much text"),
      ]);
      expect(await rejectionOf(withTools.start())).toMatchObject({
        code: "model-failed",
        message: expect.stringContaining("400 Too much text"),
        status: 400,
        providerCode: "too_long",
        usage: USAGE,
        calls: [{ finishReason: "tool-calls" }, { finishReason: undefined }],
      });
    });

    test("a tool's arguments are held to the limit before the stream ends", async () => {
      const { withTools } = await asking([{ ...calling("x".repeat(300)), end: "hang" }], {
        limits: { replyBytes: 200 },
      });
      expect((await rejectionOf(withTools.start())).code).toBe("limit-exceeded");
    });

    test("an abort in the stream is an error that keeps the text", async () => {
      const { draft } = await asking([{ text: ["half"], end: "hang" }]);
      const controller = new AbortController();
      const reading = (async () => {
        for await (const _event of draft.stream({ signal: controller.signal })) controller.abort();
      })();
      expect(await rejectionOf(reading)).toMatchObject({
        code: "aborted",
        attempts: [{ text: "half" }],
      });
    });

    test("an abort before the answer closes the connection", async () => {
      const controller = new AbortController();
      let closed: Promise<unknown> | undefined;
      const { draft } = await asking([
        (response) => {
          closed = once(response, "close");
          controller.abort();
        },
      ]);
      expect((await rejectionOf(draft.start({ signal: controller.signal }))).code).toBe("aborted");
      await expect(closed).resolves.toEqual([]);
    });
  },
);
