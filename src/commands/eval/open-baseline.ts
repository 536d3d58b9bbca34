// Opens the other side of a comparison: another file, a file at a git ref, or another model.
import { fail, PromptError } from "../../core/errors.js";
import { PROMPT_FILE } from "../../loader/document.js";
import { openPrompt } from "../../project/open-prompt.js";
import type { Project } from "../../project/project.js";
import { NoModelError } from "../models/choose.js";
import { connectVersion, type FileVersion, type TargetOptions } from "./open-target.js";

/** Where the version to compare with is. */
export interface Baseline {
  /** What the report calls it. */
  readonly name: string;
  /** The git ref that `project` is at, if it is not the working tree. */
  readonly ref?: string;
  readonly project: Project;
  readonly file: string;
  readonly key: string | undefined;
}

/** A comparison of two models has the same one on both sides. */
export class SameModelError extends PromptError {}

const KEEP_OLD_MODEL =
  "Both versions use today's config, so keep the old model in it until this change is merged.";

const isFile = ({ disk }: Project, path: string): boolean =>
  disk.kindOf(disk.resolve(path)) === "file";

/** Whether `against` is `FILE` or `REF:FILE`. A ref cannot hold a colon. */
export function isFileBaseline(project: Project, against: string): boolean {
  return isFile(project, against) || against.indexOf(":") > 0 || PROMPT_FILE.test(against);
}

/** `against` is a file, a ref at which the evaluated prompt is read, or `REF:FILE`. */
export async function locateBaseline(
  project: Project,
  against: string,
  { file, key }: Pick<Baseline, "file" | "key">,
): Promise<Baseline> {
  const atRef = async (ref: string, file: string): Promise<Baseline> => {
    return { name: against, ref, project: await project.atRef(ref), file, key };
  };
  if (!isFileBaseline(project, against)) return atRef(against, file);
  const colon = against.indexOf(":");
  if (colon <= 0 || isFile(project, against)) return { name: against, project, file: against, key };
  return atRef(against.slice(0, colon), against.slice(colon + 1));
}

export async function openBaseline(
  { name, ref, project, file, key }: Baseline,
  options: TargetOptions,
): Promise<FileVersion> {
  const open = async (label: string): Promise<FileVersion> => {
    const { draft, prompt } = openPrompt(project, file, { ...options, key });
    const version = await connectVersion(project, draft, label, options);
    options.onFilesRead?.([file, ...prompt.files, version.connection.file ?? []].flat());
    return { ...version, name };
  };
  if (ref === undefined) return open(file);

  if (!project.disk.kindOf(project.disk.resolve(file)))
    fail(
      "file-not-found",
      `${file} is not at ${ref}.`,
      `If it had another name there, write \`against\` ${ref}:OLD_NAME; if it is new, leave out \`against\`.`,
    );
  try {
    return await open(`${file} at ${ref}`);
  } catch (cause) {
    if (!(cause instanceof PromptError) || cause instanceof NoModelError) throw cause;
    // The old file cannot be changed, so the fix for a model that was renamed is in the config.
    const namesMissingModel = cause.code === "missing-model" && cause.at !== undefined;
    const fix = namesMissingModel ? `${cause.message} ${KEEP_OLD_MODEL}` : cause.message;
    throw new PromptError({ code: cause.code, problem: `At ${ref}:`, fix, cause });
  }
}

/** The same version on a model of the config, or with `baseUrl` on another model of that server. */
export async function openOnModel(
  project: Project,
  version: FileVersion,
  model: string,
  options: TargetOptions,
): Promise<FileVersion> {
  const other = await connectVersion(project, version.asWritten, version.name, {
    ...options,
    model,
    forcesModel: true,
    modelFile: undefined,
    // Without `baseUrl`, the key belongs to the first model's server.
    apiKeyEnv: options.baseUrl ? options.apiKeyEnv : undefined,
    // That the prompt's own model is not used here is the very purpose.
    note: undefined,
  });
  const { id, file } = other.connection;
  if (id === version.connection.id)
    throw new SameModelError({
      code: "invalid-value",
      problem: `${version.name} already runs on "${model}", so there is nothing to compare.`,
      fix: "Give `againstModel` another model, or choose the first with `model`.",
    });
  if (file !== undefined) options.onFilesRead?.([file]);
  return { ...other, name: model };
}
