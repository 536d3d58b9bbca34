import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { createAgent } from "slotwise";
import { createAgent as createRuntimeAgent } from "slotwise/runtime";
import { scriptedModel } from "slotwise/testing";
import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import {
  buildInCode,
  conditionalPrompt,
  someArgs,
  withoutConditions,
  wrongArgument,
} from "../support/conditions.js";
import { errorOf, scratch } from "../support/helpers.js";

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
  const names = fc.subarray(["mode", "city", "vip", "tags", "count", "pages"]);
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

/** Each run of these properties exports and loads a prompt several times. */
const FEWER_RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 40) };

const refusedPaths = (prompt: any, args: object) =>
  errorOf(() => requestOf(prompt, args)).issues.map(({ path }) => path);

test("code, a file and their exports refuse the same wrong argument", () => {
  fc.assert(
    fc.property(conditionalPrompt(false), someArgs, wrongArgument, (file, args, [wrong, path]) => {
      const code = buildInCode(file);
      const exports = [code.getYamlPrompt(), loaded(file).getJsonPrompt()];
      const reloaded = exports.map((text) => createAgent().load({ text }));
      for (const prompt of [code, loaded(file), ...reloaded])
        expect(refusedPaths(prompt, { ...args, ...wrong })).toEqual([path]);
    }),
    FEWER_RUNS,
  );
});

/** Checks that each tool on offer runs the function that `load()` was given for it. */
async function expectToolsRun(load: (options: any) => any, args: object) {
  const names: string[] = requestOf(load({}), args).tools.map(({ name }: any) => name);
  const ran: string[] = [];
  const tools = Object.fromEntries(names.map((name) => [name, () => ran.push(name)]));
  const toolCalls = names.map((name) => ({ name, input: { id: 1 } }));
  const model = scriptedModel([{ toolCalls }, '{"id": 1}'].slice(names.length > 0 ? 0 : 1));
  await load({ tools }).args(args).start({ model });
  expect(ran).toEqual(names);
}

test("the tools of a file and of its export can be bound, in any branch", async () => {
  await fc.assert(
    fc.asyncProperty(conditionalPrompt(true), someArgs, async (file, args) => {
      for (const text of [JSON.stringify(file), loaded(file).getYamlPrompt()])
        await expectToolsRun((options) => createAgent().load({ text }, options), args);
    }),
    FEWER_RUNS,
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
    for (const [args, [wrong, path]] of fc.sample(fc.tuple(someArgs, wrongArgument), 2)) {
      expect(refusedPaths(prompt, { ...args, ...wrong })).toEqual([path]);
      await expectToolsRun(
        (options) => createRuntimeAgent().load(built[`p${index}`], options),
        args,
      );
    }
  }
});
