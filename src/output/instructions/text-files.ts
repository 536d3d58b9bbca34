// How an attached text file is shown to a model.

/** The fence is longer than any in the file, so the file cannot close it and pose as the prompt. */
export function describeTextFile(text: string, filename: string | undefined): string {
  const fences: string[] = text.match(/`{3,}/g) ?? [];
  const longest = fences.reduce((length, fence) => Math.max(length, fence.length), 2);
  const fence = "`".repeat(longest + 1);
  const title = filename ? `File ${JSON.stringify(filename)}:` : "File:";
  return `${title}\n${fence}\n${text}${text.endsWith("\n") ? "" : "\n"}${fence}`;
}
