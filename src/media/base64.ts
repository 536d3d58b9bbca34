// Encodes and decodes base64, using only what browsers have too.
/**
 * Few enough bytes to pass as arguments. A multiple of 3, so that only the last slice is padded.
 */
const BASE64_SLICE = 3 * 8192;

export function encodeBase64(bytes: Uint8Array): string {
  const slices: string[] = [];
  for (let at = 0; at < bytes.length; at += BASE64_SLICE) {
    slices.push(
      btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + BASE64_SLICE))),
    );
  }
  return slices.join("");
}

function paddingOf(base64: string): number {
  if (base64.endsWith("==")) return 2;
  return base64.endsWith("=") ? 1 : 0;
}

export const byteCount = (base64: string): number =>
  Math.floor((base64.length * 3) / 4) - paddingOf(base64);

export function decodeBase64(base64: string): Uint8Array {
  const binary = atob(base64.replaceAll("=", ""));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Enough of the bytes to tell their type. */
export const decodeBase64Start = (base64: string): Uint8Array =>
  decodeBase64(base64.slice(0, 1024));

/** Padding may be left out, but a lone last character holds no byte. */
export function isBase64(data: unknown): data is string {
  if (typeof data !== "string") return false;
  const unpadded = data.slice(0, data.length - paddingOf(data));
  return unpadded.length % 4 !== 1 && !/[^A-Za-z0-9+/]/.test(unpadded);
}
