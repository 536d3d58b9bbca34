// Tables of replies, each with its data or the code of its refusal. Every row is also streamed.
import { createAgent, field } from "slotwise";
import { describe, expect, test } from "vitest";
import { expectSameStreamed, outcome } from "./replies.js";

export const need = (type: any, description?: string) => field(type, description, true);
export const refused = (error: string) => ({ refusedAs: error });
export const [NO_PAYLOAD, TRUNCATED, MISSING, INVALID] = [
  "no_payload",
  "truncated",
  "missing",
  "invalid",
].map(refused);

export function expectRead(shape: any, format: any, reply: string, expected: any) {
  const execution = createAgent().output(shape, { format });
  expect(outcome(execution.parse(reply))).toEqual(
    expected?.refusedAs ? { error: expected.refusedAs } : { data: expected },
  );
  for (const size of [1, 3, 16, 1000]) expectSameStreamed(execution, reply, [size]);
}

export function table(title: string, shape: any, rows: [string, any][], format = "json") {
  describe(title, () =>
    test.each(rows)("%j", (reply, expected) => expectRead(shape, format, reply, expected)),
  );
}
