// What tells one served model from another.
import { digest } from "../core/digest.js";

/** A new key does not make it another model. */
const CREDENTIAL = /key|token|secret|sig|code|password|auth/i;

/** The origin, a digest of the path and the query, which may hold a secret, and the model's name. */
export function modelIdentity(address: string, model: string): string {
  const { origin, pathname, searchParams } = new URL(address);
  const query = [...searchParams].filter(([name]) => !CREDENTIAL.test(name));
  return `${origin} ${digest(JSON.stringify([pathname, query]))} ${model}`;
}
