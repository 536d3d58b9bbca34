import type { Model, ModelRequest } from "slotwise";

/** A model that answers by a rule, and keeps its requests. Anything but text is sent as JSON. */
export function modelOf(answer: (request: ModelRequest, count: number) => unknown) {
  const requests: ModelRequest[] = [];
  const model: Model = {
    async *stream(request) {
      const reply = await answer(request, requests.push(request));
      yield { type: "text", text: typeof reply === "string" ? reply : JSON.stringify(reply) };
      yield { type: "finish", finishReason: "stop", usage: { inputTokens: 7, outputTokens: 3 } };
    },
  };
  return Object.assign(model, { requests });
}

/** The number of the case that a request asks about, whose input is `case-N`. */
export const numberIn = ({ messages }: Pick<ModelRequest, "messages">): number =>
  Number([...JSON.stringify(messages).matchAll(/case-(\d+)/g)].at(-1)?.[1]);

export const numbered = <T>(count: number, expect: (n: number) => T) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `case-${n}`, expect: expect(n) }));

export const jsonLines = (rows: readonly unknown[]): string =>
  rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Numbers from 0 to 1, the same for the same seed. */
export function randomFrom(seed: number): () => number {
  let state = (seed * 2654435761 + 1) % 2147483647;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
