import { readdirSync, readFileSync } from "node:fs";

export const PAGES = ["README.md", ...readdirSync("docs").map((name) => `docs/${name}`)];

export const textOf = (page: string): string => readFileSync(page, "utf8");

/** A page's code blocks, each with the path that is named above it and the output that is shown below it. */
export function blocksOf(page: string) {
  const block =
    /(?:^`([\w./-]+)`:\n\n)?^```(\w+)\n(.*?)^```\n(?:\nIt prints:\n\n```text\n(.*?)^```\n)?/gms;
  return [...textOf(page).matchAll(block)].map(([, path, language, code, prints]) => ({
    path,
    language,
    code: code!,
    prints,
  }));
}

export const filesOf = (page: string): Record<string, string> =>
  Object.fromEntries(blocksOf(page).flatMap(({ path, code }) => (path ? [[path, code]] : [])));
