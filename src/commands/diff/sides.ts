// Finds the prompts of both sides of a diff, so that the two lists can be compared.
import type { PromptError } from "../../core/errors.js";
import type { Document } from "../../loader/document.js";
import { notFound, type Skipped } from "../../project/find-files.js";
import { type FoundPrompt, findPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";
import { withUsers } from "./users.js";

export interface Side {
  readonly project: Project;
  readonly prompts: ReadonlyMap<string, FoundPrompt>;
  /** The files that cannot be read, each with the reason. */
  readonly broken: ReadonlyMap<string, PromptError>;
  readonly skipped: readonly Skipped[];
  /** The paths that hold nothing. */
  readonly absent: readonly string[];
}

function search(
  project: Project,
  paths: readonly string[],
  known?: ReadonlyMap<string, Document>,
): Side {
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

const filesOf = ({ prompts }: Side): Map<string, Document> =>
  new Map([...prompts.values()].map(({ file, document }) => [file, document]));

/** A file that holds a prompt on one side is read as one on the other, so that no edit passes for a removal. */
export function findSides(
  old: Project,
  now: Project,
  named: readonly string[],
): [before: Side, after: Side] {
  const paths = withUsers(named, now);
  const first = search(old, paths);
  const after = search(now, paths, filesOf(first));
  for (const path of after.absent) if (first.absent.includes(path)) notFound(path);
  const files = filesOf(after);
  const wasOverlooked = first.skipped.some(({ file }) => files.has(file));
  return [
    wasOverlooked ? search(old, paths, new Map([...filesOf(first), ...files])) : first,
    after,
  ];
}
