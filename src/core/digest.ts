// Computes a short hash of a text. The built-in hashes are either Node-only or asynchronous.

const OFFSET_BASIS = { high: 0xcbf29ce4, low: 0x84222325 };

/** The prime is 2^40 + 0x1b3. */
const PRIME_LOW = 0x1b3;

const hex = (half: number): string => half.toString(16).padStart(8, "0");

/**
 * 64-bit FNV-1a of the text's UTF-8. It tells versions apart, and is no defence against forgery.
 */
export function digest(text: string): string {
  let { high, low } = OFFSET_BASIS;
  for (const byte of new TextEncoder().encode(text)) {
    low = (low ^ byte) >>> 0;
    const product = low * PRIME_LOW;
    high = (Math.imul(high, PRIME_LOW) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return hex(high) + hex(low);
}
