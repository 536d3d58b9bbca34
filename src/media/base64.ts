// Bytes as base64 and back, with what a browser has too.

const BASE64_SLICE = 3 * 8192;

export function toBase64(bytes: Uint8Array): string {
  const slices: string[] = [];
  for (let at = 0; at < bytes.length; at += BASE64_SLICE) {
    slices.push(btoa(Reflect.apply(String.fromCharCode, undefined, bytes.subarray(at, at + BASE64_SLICE))));
  }
  return slices.join("");
}

export const byteCount = (base64: string): number =>
  Math.floor((base64.length * 3) / 4) - (base64.endsWith("==") ? 2 : base64.endsWith("=") ? 1 : 0);

export function bytesOf(base64: string): Uint8Array {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

/** Enough of the bytes to tell their type. */
export function startOf(base64: string): Uint8Array {
  const start = base64.slice(0, 1024).replaceAll("=", "");
  return bytesOf(start.length % 4 === 1 ? start.slice(0, -1) : start);
}
