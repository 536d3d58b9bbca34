import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the committed schema is the one that the slots' definitions give; `npm run schema` writes it", () => {
  const generated = execFileSync(process.execPath, ["scripts/write-schema.mjs", "--print"], {
    encoding: "utf8",
  });
  expect(JSON.parse(readFileSync("schemas/prompt.schema.json", "utf8"))).toEqual(
    JSON.parse(generated),
  );
});
