import { DefaultChatTransport, readUIMessageStream } from "ai";

export const userSays = (text: string, ...more: object[]) => ({
  id: "u",
  role: "user",
  parts: [{ type: "text", text }, ...more],
});

/** Reads a response with the AI SDK's own client, and gives each version of the message. */
export async function receive(response: Response) {
  const wire = await response.text();
  const transport = new DefaultChatTransport({ fetch: async () => new Response(wire) });
  const stream = await transport.sendMessages({ messages: [] } as any);
  const errors: string[] = [];
  const versions: any[] = [];
  const onError = (error: any) => errors.push(error.message);
  for await (const version of readUIMessageStream({ stream, onError })) versions.push(version);
  const message = JSON.parse(JSON.stringify(versions.at(-1) ?? { role: "assistant", parts: [] }));
  const parts = message.parts.filter(({ type }: any) => type !== "step-start");
  return { wire, errors, versions, message, parts };
}
