// Converts MCP's content blocks to the content of a message.
import { fail } from "../core/errors.js";
import { excerpt, isRecord } from "../core/json.js";
import { kindOf } from "./media-types.js";

/** The result of an MCP client's `getPrompt()`. */
export interface McpPromptResult {
  readonly messages: readonly { readonly role: string; readonly content: unknown }[];
}

/** One block as text, or as a list of one media part that is still to be checked. */
export function fromMcpContent(block: unknown): unknown {
  const { type, text, data, mimeType, uri, resource } = isRecord(block)
    ? block
    : ({} as Record<string, unknown>);
  if (type === "text") return text;
  if (type === "image" || type === "audio") return [{ type, mediaType: mimeType, data }];
  if (type === "resource" && isRecord(resource)) {
    const mediaType = resource.mimeType ?? "application/octet-stream";
    const filename = String(resource.uri).split("/").at(-1);
    return resource.text ?? [{ type: kindOf(mediaType), mediaType, data: resource.blob, filename }];
  }
  if (type === "resource_link") {
    // A provider can fetch only media and PDFs, and only over http(s). Any other link is sent as
    // text.
    const isMedia = kindOf(mimeType) !== "file" || mimeType === "application/pdf";
    return isMedia && /^https?:/i.test(String(uri))
      ? [{ type: kindOf(mimeType), mediaType: mimeType, url: uri }]
      : describeLink(block as Record<string, unknown>);
  }
  return fail(
    "mcp-failed",
    `An MCP server sent content of the unknown type ${excerpt(type)}.`,
    "Use text, image, audio or resource content.",
  );
}

/** A link as text, such as "Sales: file:///q3.csv (text/csv)", and then its description. */
export function describeLink({
  uri,
  name,
  title,
  mimeType,
  description,
}: Record<string, unknown>): string {
  const repeatsAddress = `/${uri}`.endsWith(`/${name}`);
  const label = [...new Set([title, repeatsAddress ? undefined : name])].filter(Boolean).join(", ");
  const address = mimeType ? `${uri} (${mimeType})` : String(uri);
  return [label ? `${label}: ${address}` : address, description].filter(Boolean).join("\n");
}

export function fromMcpMessages({ messages }: McpPromptResult): unknown[] {
  return messages.map(({ role, content }) => ({ role, content: fromMcpContent(content) }));
}
