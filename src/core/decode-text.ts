// Decodes the bytes of a file or an attachment as text.
import { PromptError } from "./errors.js";

/** Bytes that are invalid in the encoding are an error, whose message calls them `name`. */
export function decodeText(bytes: Uint8Array, name: string, encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const problem =
      cause instanceof RangeError
        ? `"${encoding}" is not a known encoding.`
        : `${name} is not ${encoding.toUpperCase()} text.`;
    const fix = 'Save it as UTF-8, or in code name its encoding, as in { encoding: "gbk" }.';
    throw new PromptError({ code: "invalid-encoding", problem, fix, cause });
  }
}
