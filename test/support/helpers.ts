import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PromptError } from "slotwise";
import { expect, onTestFinished } from "vitest";

export function errorOf(work: () => unknown): PromptError {
  try {
    work();
  } catch (error) {
    expect(error).toBeInstanceOf(PromptError);
    return error as PromptError;
  }
  throw new Error("Nothing was thrown.");
}

export async function rejectionOf(work: Promise<unknown>): Promise<PromptError> {
  const error = await work.then(
    () => "Nothing was thrown.",
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(PromptError);
  return error;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A folder with these files, which is removed after the test. */
export function scratch(files: Record<string, string | Uint8Array> = {}): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "slotwise-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export async function collect<T>(events: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const event of events) all.push(event);
  return all;
}

export const contents = (source: { getMessages(): { content: unknown }[] }): unknown[] =>
  source.getMessages().map(({ content }) => content);
export const userText = (source: { getMessages(): { content: unknown }[] }): string =>
  contents(source).at(-1) as string;

/** A 1×1 PNG. */
export const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
