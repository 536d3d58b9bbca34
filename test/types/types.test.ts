import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { typeErrors } from "../support/compile.js";
import { exportedNames, membersOf } from "../support/declarations.js";

test("results are inferred, and the converters fit their SDKs' parameters", () => {
  const text = readFileSync("test/types/inference.ts", "utf8");
  const chat = readFileSync("test/types/use-chat.ts", "utf8");
  expect(
    typeErrors({
      "inference.ts": text,
      "use-chat.ts": chat,
      "control.ts": "export const wrong: number = '';",
    }).trim(),
  ).toMatch(/^[^\n]*control\.ts[^\n]*$/);
});

const declarations = (readdirSync("dist/types", { recursive: true }) as string[])
  .filter((file) => file.endsWith(".d.ts"))
  .map((file) => readFileSync(`dist/types/${file}`, "utf8"))
  .join("\n");

const entries = Object.entries<any>(
  JSON.parse(readFileSync("package.json", "utf8")).exports,
).filter(([, entry]) => entry.types);
const publicNames = entries.flatMap(([, { types }]) => exportedNames(types));

// Programs rely on these names and their members: the list may grow, and never shrink.
test("the public names", async () => {
  const lines = entries.flatMap(([subpath, { types }]) => [
    subpath.replace(".", "slotwise"),
    ...exportedNames(types).flatMap((name) => [
      `  ${name}`,
      ...membersOf(types, name).map((one) => `    ${one}`),
    ]),
  ]);
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("public-names.txt");
});

test("each public name has a doc comment", () => {
  const isDocumented = (name: string) =>
    new RegExp(String.raw`\*/\nexport (?:declare )?\w+ ${name}\b`).test(declarations);
  expect(publicNames.filter((name) => !isDocumented(name))).toEqual([]);
});

test("no declaration uses any", () => {
  expect(
    declarations.replace(/\/\*\*[\s\S]*?\*\/|"[^"\n]*"/g, "").match(/.*\bany\b(?!:).*/g),
  ).toBeNull();
});
