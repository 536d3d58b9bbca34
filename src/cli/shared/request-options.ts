// The options that give a prompt its input and values, in `preview`, `run`, `eval` and `tune`.
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../core/decode-text.js";
import {
  type DraftedPrompt,
  type OpenPromptOptions,
  openPrompt,
} from "../../project/open-prompt.js";
import type { Project } from "../../project/project.js";
import { sayNote } from "./problems.js";
import type { ProjectFlags } from "./project.js";

export { type DraftedPrompt, withGivenValues } from "../../project/open-prompt.js";

export interface RequestOptions extends ProjectFlags, Omit<OpenPromptOptions, "note"> {}

export async function readStandardInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "Standard input");
}

export async function withInputRead<T extends RequestOptions>(options: T): Promise<T> {
  return options.input === "-" ? { ...options, input: await readStandardInput() } : options;
}

export function draftFor(project: Project, file: string, options: RequestOptions): DraftedPrompt {
  return openPrompt(project, file, { ...options, note: sayNote });
}
