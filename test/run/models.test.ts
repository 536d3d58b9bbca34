import { createAgent, fallback, type Model, PromptError } from "slotwise";
import { openaiCompatible } from "slotwise/openai";
import { scriptedModel } from "slotwise/testing";
import { describe, expect, test } from "vitest";
import { collect, errorOf, rejectionOf } from "../support/helpers.js";
import { complete, serve } from "../support/server.js";

const named = (id: string, ...replies: any[]) => Object.assign(scriptedModel(replies), { id });
const giving = (...events: any[]): Model => ({
  async *stream() {
    yield* events;
  },
});
const asking = (model: Model) =>
  createAgent({ model }).options({ model: "in-prompt", seed: 1 }).input("x");

describe("a run's own model", () => {
  test("answers in place of the agent's, without the prompt's name", async () => {
    const [usual, other] = [named("usual", "a"), named("other", "b", "b", "b")];
    const draft = asking(usual);
    expect(await draft.run({ model: other })).toMatchObject({
      data: "b",
      calls: [{ model: "other" }],
    });
    expect(await draft.start({ model: other })).toBe("b");
    expect((await collect(draft.stream({ model: other })))[0]).toEqual({ type: "text", text: "b" });
    expect(await draft.run()).toMatchObject({ data: "a", calls: [{ model: "in-prompt" }] });
    expect([other.requests[0]!.options, usual.requests[0]!.options]).toEqual([
      { seed: 1 },
      { model: "in-prompt", seed: 1 },
    ]);
  });

  test("must be a model", async () => {
    expect(
      (
        await rejectionOf(
          createAgent()
            .input("x")
            .start({ model: "qwen3" as any }),
        )
      ).code,
    ).toBe("missing-model");
  });

  test("that ends with an unknown reason fails the run", async () => {
    const model = giving(
      { type: "text", text: "half" },
      { type: "finish", finishReason: "timeout", usage: { inputTokens: 3, outputTokens: 1 } },
    );
    expect(await rejectionOf(asking(model).start())).toMatchObject({
      code: "model-failed",
      usage: { inputTokens: 3 },
    });
  });
});

describe("fallback", () => {
  test.each<[string, Model]>([
    ["throws", named("a", new Error("down"))],
    ["sends nothing", giving()],
  ])("asks the next where one %s", async (_name, first) => {
    const second = named("b", "ok");
    expect(await asking(fallback([first, second])).run()).toMatchObject({
      data: "ok",
      calls: [{ model: "b" }],
    });
    expect(second.requests[0]!.options).toEqual({ seed: 1 });
  });

  test.each<[string, Model, string]>([
    ["has begun to answer", giving({ type: "text", text: "half" }), "model-failed"],
    ["declines", named("a", { finishReason: "refusal" }), "refused"],
    [
      "was aborted",
      named("a", new PromptError({ code: "aborted", problem: "Aborted.", fix: "" })),
      "aborted",
    ],
  ])("does not where one %s", async (_name, first, code) => {
    const second = named("b", "ok");
    expect([
      (await rejectionOf(asking(fallback([first, second])).start())).code,
      second.requests,
    ]).toEqual([code, []]);
  });

  test("does not after the run's abort", async () => {
    const controller = new AbortController();
    const closing = () => {
      controller.abort();
      return new Error("closed");
    };
    const [first, second] = [named("a", closing), named("b", "ok")];
    const error = await rejectionOf(
      asking(fallback([first, second])).start({ signal: controller.signal }),
    );
    expect([error.code, second.requests]).toEqual(["aborted", []]);
  });

  test("sends each server its own model's name, and names every failure", async () => {
    const { baseURL, requests } = await serve((response, { body }) =>
      body.model === "good"
        ? complete(response, "ok")
        : response.writeHead(body.model === "busy" ? 429 : 404).end(`No ${body.model}`),
    );
    const of = (...names: string[]) =>
      fallback(names.map((model) => openaiCompatible({ baseURL, model, maxRetries: 0 })));
    expect(await asking(of("busy", "good")).start()).toBe("ok");
    expect(requests.map(({ body }) => body.model)).toEqual(["busy", "good"]);
    expect(await rejectionOf(asking(of("busy", "gone")).start())).toMatchObject({
      message: expect.stringMatching(/- busy: .*429 No busy.*\n- gone: .*404 No gone/),
      status: 404,
      calls: [{ model: "gone" }],
    });
  });

  test.each([[[]], [["name"]], [undefined]])("refuses %j", (models) =>
    expect(errorOf(() => fallback(models as any)).code).toBe("missing-model"),
  );
});
