import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { typeErrors } from "../support/compile.js";

test("results are inferred, and the converters fit their SDKs' parameters", () => {
  const text = readFileSync("test/types/inference.ts", "utf8");
  expect(typeErrors({ "inference.ts": text, "control.ts": "export const wrong: number = '';" }).trim()).toMatch(
    /^[^\n]*control\.ts[^\n]*$/,
  );
});

const declarations = (readdirSync("dist/types", { recursive: true }) as string[])
  .filter((file) => file.endsWith(".d.ts"))
  .map((file) => readFileSync(`dist/types/${file}`, "utf8"))
  .join("\n");

const entries = Object.entries<any>(JSON.parse(readFileSync("package.json", "utf8")).exports).filter(
  ([, entry]) => entry.types,
);
const withReexports = (path: string): string =>
  readFileSync(path, "utf8").replace(/^export \* from "(.+)\.js";/gm, (_, from) =>
    withReexports(join(dirname(path), `${from}.d.ts`)),
  );
const surface = entries.map(([path, { types }]) => {
  const text = withReexports(types);
  const listed = [...text.matchAll(/^export (?:type )?\{([^}]+)\}/gm)].flatMap(
    ([, names]) => names!.replaceAll("type ", "").match(/\w+/g)!,
  );
  const declared = [...text.matchAll(/^export (?:declare )?\w+ (\w+)/gm)].map(([, name]) => name!);
  return [path.replace(".", "slotwise"), [...listed, ...declared].sort()] as const;
});

// Programs rely on these names: the list may grow, and never shrink.
test("the public names", async () => {
  await expect(
    surface.map(([path, names]) => `${path}\n${names.map((name) => `  ${name}\n`).join("")}`).join(""),
  ).toMatchFileSnapshot("public-names.txt");
});

test("each public name has a doc comment", () => {
  const isDocumented = (name: string) =>
    new RegExp(String.raw`\*/\nexport (?:declare )?\w+ ${name}\b`).test(declarations);
  expect(surface.flatMap(([, names]) => names).filter((name) => !isDocumented(name))).toEqual([]);
});

test("no declaration uses any", () => {
  expect(declarations.replace(/\/\*\*[\s\S]*?\*\/|"[^"\n]*"/g, "").match(/.*\bany\b(?!:).*/g)).toBeNull();
});
