// Finds the prompts of both sides of a diff, so that the two lists can be compared.
import { type PromptError, tryOrReport } from "../../core/errors.js";
import { type Document, PROMPT_FILE } from "../../loader/document.js";
import { failNotFound, projectPaths, type Skipped } from "../../project/find-files.js";
import { type FoundPrompt, findPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";

/** The prompts of the ref, or those of the working tree. */
export interface DiffSide {
  readonly project: Project;
  readonly prompts: ReadonlyMap<string, FoundPrompt>;
  /** The files that cannot be read, each with the reason. */
  readonly broken: ReadonlyMap<string, PromptError>;
  readonly skipped: readonly Skipped[];
  /** The given paths that do not exist on this side. */
  readonly absent: readonly string[];
}

function searchSide(
  project: Project,
  paths: readonly string[],
  known?: ReadonlyMap<string, Document>,
): DiffSide {
  const broken = new Map<string, PromptError>();
  const skipped: Skipped[] = [];
  const absent: string[] = [];
  const found = findPrompts(project, paths, (error, file) => broken.set(file, error), {
    known,
    missing: (path) => absent.push(path),
    skipped: (one) => skipped.push(one),
  });
  return {
    project,
    prompts: new Map([...found].map((prompt) => [prompt.name, prompt])),
    broken,
    skipped,
    absent,
  };
}

const documentsByFile = ({ prompts }: DiffSide): Map<string, Document> =>
  new Map([...prompts.values()].map(({ file, document }) => [file, document]));

/** Adds the prompt files that extend or include one of the files among the paths. */
function withDependents(paths: readonly string[], project: Project): readonly string[] {
  const { disk } = project;
  const files = paths.filter((path) => disk.kindOf(disk.resolve(path)) === "file");
  if (files.length === 0) return paths;
  const textFiles = files.filter((file) => !PROMPT_FILE.test(file));
  const promptPaths = paths.filter((path) => !textFiles.includes(path));
  // Which files a template includes shows only when it runs, so any prompt may depend on a text.
  if (textFiles.length > 0 && project.settings.templates)
    return [...promptPaths, ...projectPaths(project)];

  const named = new Set(files.map((file) => disk.realPath(disk.resolve(file))));
  const ignore = (): void => {};
  const dependents = [...findPrompts(project, [], ignore)].filter(({ document, key }) => {
    const prompt = tryOrReport(ignore, () => project.load(document, key, ignore));
    return prompt?.files.some((file) => named.has(file));
  });
  return dependents.length > 0 ? [...promptPaths, ...dependents.map(({ file }) => file)] : paths;
}

/**
 * A file that holds a prompt on one side is read as a prompt on the other too. Otherwise an edit
 * that makes it look like other data would be reported as a removal.
 */
export function findSides(
  old: Project,
  now: Project,
  named: readonly string[],
): [before: DiffSide, after: DiffSide] {
  const paths = withDependents(named, now);
  const first = searchSide(old, paths);
  const after = searchSide(now, paths, documentsByFile(first));
  for (const path of after.absent) if (first.absent.includes(path)) failNotFound(path, now);
  const files = documentsByFile(after);
  const wasPromptSkipped = first.skipped.some(({ file }) => files.has(file));
  if (!wasPromptSkipped) return [first, after];
  return [searchSide(old, paths, new Map([...documentsByFile(first), ...files])), after];
}
