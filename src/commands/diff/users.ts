// Widens the paths of a diff to the prompts that use a shared file.
import { attempt } from "../../core/errors.js";
import { PROMPT_FILE } from "../../loader/document.js";
import { findPrompts } from "../../project/find-prompts.js";
import type { Project } from "../../project/project.js";

/** The paths, and the prompt files below the working directory that extend or include a file among them. */
export function withUsers(paths: readonly string[], project: Project): readonly string[] {
  const { disk } = project;
  const files = paths.filter((path) => disk.kindOf(disk.resolve(path)) === "file");
  if (files.length === 0) return paths;
  const named = new Set(files.map((file) => disk.realPath(disk.resolve(file))));
  const texts = files.filter((file) => !PROMPT_FILE.test(file));
  // Which files a template includes shows only when it runs.
  if (texts.length > 0 && project.settings.templates)
    return [...paths.filter((path) => !texts.includes(path)), "."];
  const ignore = (): void => {};
  const users = [...findPrompts(project, [], ignore)].filter(({ document, key }) =>
    attempt(ignore, () => project.load(document, key, ignore))?.files.some((file) =>
      named.has(file),
    ),
  );
  return users.length > 0
    ? [...paths.filter((path) => !texts.includes(path)), ...users.map(({ file }) => file)]
    : paths;
}
