import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { createAgent } from "slotwise";
import { createAgent as createRuntimeAgent } from "slotwise/runtime";
import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import {
  buildInCode,
  conditionalPrompt,
  someArgs,
  withoutConditions,
} from "../support/conditions.js";
import { scratch } from "../support/helpers.js";

function requestOf(execution: any, args: object) {
  const { parser: _parser, ...request } = execution.args(args).render();
  return request;
}

const loaded = (file: object) =>
  createAgent()
    .loadJsonPrompt({ text: JSON.stringify(file) })
    .createExecution();

test("a prompt sends what it would with only the branches that are taken", () => {
  fc.assert(
    fc.property(conditionalPrompt(true), someArgs, someArgs, (file, first, second) => {
      const prompt = loaded(file);
      // The second request shows that nothing of the first was kept.
      for (const args of [first, second]) {
        const plain = loaded(withoutConditions(file, args));
        expect(requestOf(prompt, args)).toEqual(requestOf(plain, args));
      }
    }),
  );
});

test("code sends what the file does", () => {
  fc.assert(
    fc.property(conditionalPrompt(false), someArgs, (file, args) => {
      expect(requestOf(buildInCode(file), args)).toEqual(requestOf(loaded(file), args));
    }),
  );
});

test.each([
  ["getYamlPrompt", "loadYamlPrompt"],
  ["getJsonPrompt", "loadJsonPrompt"],
] as const)("%s keeps the conditions whose arguments come later", (write, load) => {
  const prompts = fc.oneof(
    conditionalPrompt(true).map(loaded),
    conditionalPrompt(false).map(buildInCode),
  );
  const names = fc.subarray(["mode", "city", "vip", "tags"]);
  fc.assert(
    fc.property(prompts, someArgs, names, (prompt, args, earlyNames) => {
      const part = (isEarly: boolean) =>
        Object.fromEntries(
          Object.entries(args).filter(([name]) => earlyNames.includes(name) === isEarly),
        );
      const text = prompt.args(part(true))[write]();
      const reloaded = createAgent()[load]({ text }).createExecution();
      expect(requestOf(reloaded, part(false)), text).toEqual(requestOf(prompt, args));
    }),
  );
});

test("a built module sends what its files do, in slotwise/runtime", async () => {
  const files = fc.sample(conditionalPrompt(true), 40);
  const folder = scratch(
    Object.fromEntries(files.map((file, index) => [`p${index}.json`, JSON.stringify(file)])),
  );
  const { stdout, stderr, status } = await slotwise(folder, "build");
  expect(status, stderr).toBe(0);
  const module = scratch({ "built.mjs": transformSync(stdout, { loader: "ts" }).code });
  const built = await import(pathToFileURL(join(module, "built.mjs")).href);
  for (const [index, file] of files.entries()) {
    const prompt = createRuntimeAgent().load(built[`p${index}`]);
    for (const args of fc.sample(someArgs, 5))
      expect(requestOf(prompt, args)).toEqual(requestOf(loaded(file), args));
  }
});
