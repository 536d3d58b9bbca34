// Removes keys from the text of an error, since a server may repeat the key that it was sent.
const REDACTED = "[redacted]";
/** What a message puts after a text that it has truncated. */
const ELLIPSIS = "...";
/** A shorter start of a key, such as `sk-`, gives nothing away. */
const SHORTEST_PREFIX = 6;

/** Replaces each secret, and the start of one where the text was truncated inside it. */
export function redact(text: string, secrets: readonly string[]): string {
  let result = text;
  // One secret may be a part of another.
  for (const secret of [...secrets].sort((a, b) => b.length - a.length)) {
    result = result.replaceAll(secret, REDACTED);
    for (let end = secret.length - 1; end >= SHORTEST_PREFIX; end--)
      result = result.replaceAll(secret.slice(0, end) + ELLIPSIS, REDACTED + ELLIPSIS);
  }
  return result;
}
