// A provider's server for tests: it refuses what the real one is documented to refuse, and answers from a script.
import { createHash } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Model } from "slotwise";
import { serve } from "../../support/server.js";

/** One reply. After `cut` the stream just ends, after `error` it reports one, and after `hang` it stays open. */
export interface Turn {
  text?: string[];
  reasoning?: string;
  calls?: { name: string; input: object }[];
  end?: "stop" | "length" | "filter" | "unknown" | "cut" | "error" | "hang";
}

export interface Provider {
  name: string;
  model(baseURL: string): Model;
  /** Why the real server would answer 400. */
  objection(body: any): string | false | undefined;
  /** The stream's events. `number` counts the requests, for ids. */
  events(turn: Required<Turn>, body: any, number: number): (object | string)[];
  /** An error's body, which names the code `too_long`. */
  errorBody(message: string): object;
  schemaOf(body: any): any;
}

/** What every reply costs, in each provider's own way of counting. */
export const USAGE = { inputTokens: 30, cachedTokens: 20, outputTokens: 12, reasoningTokens: 5 };

export const signatureOf = (...parts: unknown[]): string =>
  createHash("sha1").update(JSON.stringify(parts)).digest("hex");

export const nodesOf = (value: any): any[] =>
  value && typeof value === "object" ? [value, ...Object.values(value).flatMap(nodesOf)] : [];

/** OpenAI's rule for a strict schema. */
export const isStrict = (schema: any): boolean =>
  schema.type === "object" &&
  nodesOf(schema)
    .filter((node) => node.type === "object")
    .every(
      (node) =>
        node.additionalProperties === false &&
        Object.keys(node.properties).every((key) => node.required.includes(key)),
    );

export type Reply = Turn | string | ((response: ServerResponse) => unknown);

export async function scripted(provider: Provider, replies: Reply[]) {
  const script = [...replies];
  const refuse = (response: ServerResponse, message: string) =>
    response
      .writeHead(400, { "content-type": "application/json" })
      .end(JSON.stringify(provider.errorBody(message)));
  const server = await serve((response, { body }, number) => {
    const objection = provider.objection(body);
    if (objection) return refuse(response, objection);
    const reply = script.shift() ?? (() => refuse(response, "The script has run out."));
    if (typeof reply === "function") return reply(response);
    const given = typeof reply === "string" ? { text: [reply] } : reply;
    const turn: Required<Turn> = { text: [], reasoning: "", calls: [], end: "stop", ...given };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of provider.events(turn, body, number))
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    return turn.end === "hang" || response.end();
  });
  return { ...server, model: provider.model(server.baseURL), refuse };
}
