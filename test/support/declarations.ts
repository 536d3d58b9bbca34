// Reads the built declaration files, which TypeScript 7 has no API for. It relies on how `tsc` lays them out.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const textOf = (path: string) => readFileSync(path, "utf8");
const withoutComments = (text: string) => text.replace(/^ *\/\*\*[\s\S]*?\*\/\n/gm, "");
const pathOf = (from: string, specifier: string) =>
  join(dirname(from), specifier.replace(/\.js$/, ".d.ts"));
const namesIn = (list: string) => list.replaceAll("type ", "").match(/\w+/g) ?? [];
const reexportedFiles = (path: string) =>
  [...textOf(path).matchAll(/^export \* from "(.+)";/gm)].map(([, specifier]) =>
    pathOf(path, specifier!),
  );

/** The names that a declaration file exports, in alphabetical order. */
export function exportedNames(path: string): string[] {
  const text = textOf(path);
  const listed = [...text.matchAll(/^export (?:type )?\{([^}]+)\}/gm)].flatMap(([, list]) =>
    namesIn(list!),
  );
  const declared = [...text.matchAll(/^export (?:declare )?\w+ (\w+)/gm)].map(([, name]) => name!);
  return [
    ...new Set([...listed, ...declared, ...reexportedFiles(path).flatMap(exportedNames)]),
  ].sort();
}

/** The class or interface that a file knows by this name, wherever it is declared. */
function findDeclaration(
  path: string,
  name: string,
): { path: string; head: string; body: string } | undefined {
  const text = withoutComments(textOf(path));
  const start = String.raw`^(?:export )?(?:declare )?(?:abstract )?(?:class|interface) ${name}\b`;
  const own = new RegExp(String.raw`${start}(.*)\{\n([\s\S]*?)^\}`, "m").exec(text);
  if (own) return { path, head: own[1]!, body: own[2]! };
  const links = [...text.matchAll(/^(?:import|export) (?:type )?\{([^}]+)\} from "(\..+)";/gm)];
  // In `import { Agent as RuntimeAgent }`, the other file knows it by the first name.
  const original = new RegExp(String.raw`\b(\w+) as ${name}\b`).exec(text)?.[1] ?? name;
  const sources = links
    .filter(([, list]) => namesIn(list!).includes(name))
    .map(([, , from]) => pathOf(path, from!));
  return [...sources, ...reexportedFiles(path)]
    .map((source) => findDeclaration(source, original))
    .find(Boolean);
}

/** The parents in `<T extends U> extends A<T>, B`. */
function parentsIn(head: string): string[] {
  const flatter = head.replace(/<[^<>]*>/g, "");
  return flatter === head
    ? namesIn(/extends (.*?)(?: implements |$)/.exec(head)?.[1] ?? "")
    : parentsIn(flatter);
}

/** The public members of a class or interface, with those that it inherits. A method ends in `()`. */
export function membersOf(path: string, name: string): string[] {
  const found = findDeclaration(path, name);
  if (!found) return [];
  const members = found.body.matchAll(
    /^ {4}(static )?(?:readonly |abstract |(get) )?(\w+)\??([(<:])/gm,
  );
  const own = [...members].map(([, modifier = "", getter, member, next]) =>
    getter || next === ":" ? modifier + member : `${modifier}${member}()`,
  );
  const inherited = parentsIn(found.head).flatMap((parent) => membersOf(found.path, parent));
  return [...new Set([...own, ...inherited])].sort();
}
