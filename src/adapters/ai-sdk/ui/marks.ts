// Marks that a response puts on a part, and that the browser posts back with it on the next turn.
import type { ProviderMetadata } from "ai";

/** `serverCall` is a call that the server answers. `withdrawn` is text that was not the answer. */
type Mark = "serverCall" | "withdrawn";

export const metadataWith = (mark: Mark): ProviderMetadata => ({ slotwise: { [mark]: true } });

export function hasMark(metadata: unknown, mark: Mark): boolean {
  return Object(metadata).slotwise?.[mark] === true;
}
