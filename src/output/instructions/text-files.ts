// How an attached text file is shown to a model.
import { fenceFor } from "../../value/lines.js";

/** The fence is longer than any in the file, so the file cannot close it and pose as the prompt. */
export function describeTextFile(text: string, filename: string | undefined): string {
  const fence = fenceFor(text);
  const title = filename ? `File ${JSON.stringify(filename)}:` : "File:";
  return `${title}\n${fence}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}
