// Compiled by types.test.ts, and never run.
import { useChat } from "@ai-sdk/react";
import { createAgent } from "slotwise";
import type { UIMessageOf } from "slotwise/ai-sdk";
import { expectTypeOf } from "vitest";

const agent = createAgent().output({ desk: "str" }, { always: true });
const execution = agent.input("x");
const stream = execution.stream();

type Message = UIMessageOf<typeof execution>;
expectTypeOf<UIMessageOf<typeof agent>>().toEqualTypeOf<Message>();
expectTypeOf<UIMessageOf<typeof stream>>().toEqualTypeOf<Message>();

for (const part of useChat<Message>().messages.flatMap(({ parts }) => parts))
  if (part.type === "data-result")
    expectTypeOf(part.data).toEqualTypeOf<{ desk?: string } | null>();
