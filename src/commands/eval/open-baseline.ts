// Opens the other side of a comparison: another file, or a file at a git ref.
import { fail, PromptError } from "../../core/errors.js";
import { PROMPT_FILE } from "../../loader/document.js";
import { openPrompt } from "../../project/open-prompt.js";
import type { Project } from "../../project/project.js";
import { NoModelError } from "../models/choose.js";
import { connectVersion, type FileVersion, type TargetOptions } from "./open-target.js";

interface BaselineLocation {
  readonly ref?: string;
  readonly file: string;
}

/** `against` is a file, a ref at which `evaluatedFile` is read, or `REF:FILE`. */
export async function openBaseline(
  project: Project,
  against: string,
  evaluatedFile: string,
  options: TargetOptions,
): Promise<FileVersion> {
  const { ref, file } = locateBaseline(project, against, evaluatedFile);
  const open = async (source: Project, label: string): Promise<FileVersion> => {
    const { draft, prompt } = openPrompt(source, file, options);
    options.onFilesRead?.([file, ...prompt.files]);
    return { ...(await connectVersion(project, draft, label, options)), name: against };
  };
  if (ref === undefined) return open(project, file);

  const old = await project.atRef(ref);
  if (!old.disk.kindOf(old.disk.resolve(file)))
    fail(
      "file-not-found",
      `${file} is not at ${ref}.`,
      `If it had another name there, write \`against\` ${ref}:OLD_NAME; if it is new, leave out \`against\`.`,
    );
  try {
    return await open(old, `${file} at ${ref}`);
  } catch (cause) {
    if (!(cause instanceof PromptError) || cause instanceof NoModelError) throw cause;
    throw new PromptError({ code: cause.code, problem: `At ${ref}:`, fix: cause.message, cause });
  }
}

function locateBaseline(
  { disk }: Project,
  against: string,
  evaluatedFile: string,
): BaselineLocation {
  if (disk.kindOf(disk.resolve(against)) === "file") return { file: against };
  // A ref cannot hold a colon, so `main:old.yaml` is a file at a ref.
  const colon = against.indexOf(":");
  if (colon > 0) return { ref: against.slice(0, colon), file: against.slice(colon + 1) };
  return PROMPT_FILE.test(against) ? { file: against } : { ref: against, file: evaluatedFile };
}
