import { createAgent } from "slotwise";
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
  for (const result of [draft.parse("### answer\nIt is", { finishReason }), parser.end({ finishReason })])
    expect(result.ok ? undefined : result.error.code).toBe(code);
});
