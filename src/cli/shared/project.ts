// Opens the project that the flags ask for, and reads a request's input.
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../core/decode-text.js";
import type { Disk } from "../../loader/disk/disk.js";
import type { OpenPromptOptions } from "../../project/open-prompt.js";
import type { Project, Purpose } from "../../project/project.js";

export interface ProjectFlags {
  readonly root?: string;
  readonly templates?: string;
}

/** The flags that choose one prompt of a file, and give it an input and arguments. */
export interface RequestFlags extends ProjectFlags, Omit<OpenPromptOptions, "note"> {}

export async function projectFor(
  { root, templates }: ProjectFlags,
  purpose: Purpose,
  disk?: Disk,
): Promise<Project> {
  const { openProject } = await import("../../project/project.js");
  return openProject({ root, templates, purpose, disk });
}

export async function readStandardInput(): Promise<string> {
  return decodeText(await buffer(process.stdin), "Standard input");
}

/** The flags, with the text of standard input in place of `--input -`. */
export async function withInputRead<T extends RequestFlags>(flags: T): Promise<T> {
  return flags.input === "-" ? { ...flags, input: await readStandardInput() } : flags;
}
