import { createAgent } from "slotwise";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";

test.each([
  ["length", "truncated"],
  ["max_tokens", "truncated"],
  ["MAX_TOKENS", "truncated"],
  ["max_output_tokens", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["error", "truncated"],
  ["refusal", "refused"],
  ["content_filter", "refused"],
  ["content-filter", "refused"],
  ["stop", undefined],
  ["end_turn", undefined],
  [null, undefined],
])("prose that ends with %s gives the error %s, whole or streamed", (finishReason, code) => {
  const draft = createAgent().output({ answer: "str" }, { format: "flat_markdown" });
  const parser = draft.createStreamParser();
  parser.push("### answer\nIt is");
  for (const result of [
    draft.parse("### answer\nIt is", { finishReason }),
    parser.end({ finishReason }),
  ])
    expect(result.ok ? undefined : result.error.code).toBe(code);
});

test.each([
  ["json", '{"note": "Ring'],
  ["flat_markdown", '### tags\n["a"'],
  ["hybrid", '### tags\n```json\n["a",'],
  ["xml_field", '<output>\n<field name="note">Ring'],
  ["yaml_literal", "<<<BEGIN YAML>>>\nnote: Ring"],
] as const)(
  "an open payload in %s is a slip where the model ended it, and is sent back",
  async (format, text) => {
    const model = scriptedModel([{ text, finishReason: "stop" }, '{"note": "Ring twice."}']);
    const draft = createAgent({ model })
      .input("x")
      .output({ note: "str", tags: ["str"] }, { format });
    expect(draft.parse(text)).toMatchObject({ error: { code: "truncated" } });
    const parser = draft.createStreamParser();
    parser.push(text);
    expect(parser.end({ finishReason: "end_turn" })).toMatchObject({
      error: { code: "invalid" },
      events: [],
    });
    expect(await draft.start()).toEqual({ note: "Ring twice." });
  },
);
