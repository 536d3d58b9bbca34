// Builds a model's `identity`, by which caches and batches tell served models apart.
import { digest } from "../core/digest.js";

/** A new key does not make it another model. */
const CREDENTIAL = /key|token|secret|sig|code|password|auth/i;

/** The origin, a hash of the path and query (which may hold a secret), and the name. */
export function modelIdentity(address: string, model: string): string {
  const { origin, pathname, searchParams } = new URL(address);
  const query = [...searchParams].filter(([name]) => !CREDENTIAL.test(name));
  return `${origin} ${digest(JSON.stringify([pathname, query]))} ${model}`;
}
