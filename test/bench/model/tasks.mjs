// A task is a folder with a prompt.yaml, and a cases.jsonl of { id, input, expect }.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parse } from "yaml";

const isTask = (folder) =>
  existsSync(join(folder, "prompt.yaml")) && existsSync(join(folder, "cases.jsonl"));

function readTask(folder) {
  const lines = readFileSync(join(folder, "cases.jsonl"), "utf8").split("\n");
  const cases = lines
    .map((line) => line.trim())
    .flatMap((line) => (line ? [JSON.parse(line)] : []));
  const file = join(folder, "prompt.yaml");
  return {
    name: basename(resolve(folder)),
    file,
    prompt: parse(readFileSync(file, "utf8")),
    cases,
  };
}

/** `folder` is one task, or holds tasks. */
export function readTasks(folder, only) {
  const folders = isTask(folder) ? [folder] : readdirSync(folder).map((name) => join(folder, name));
  const tasks = folders.filter(isTask).map(readTask);
  const chosen = tasks.filter(({ name }) => !only || only.includes(name));
  if (chosen.length === 0)
    throw new Error(`${folder} has no such task: a folder with prompt.yaml and cases.jsonl.`);
  return chosen;
}

const MOST_LABELS = 20;

/** What sort of answer a case has: its labels, and which of its other fields are empty. */
function sortOf({ expect }, pool) {
  const isLabel = (name) =>
    new Set(pool.map((one) => JSON.stringify(one.expect[name]))).size <= MOST_LABELS;
  return JSON.stringify(
    Object.entries(expect).map(([name, value]) => (isLabel(name) ? value : value === null)),
  );
}

/** The first case of each sort, then the next ones: a model rarely gives an answer that no example has. */
function pickExamples(pool, count) {
  const sorts = pool.map((one) => sortOf(one, pool));
  const firsts = pool.filter((_, index) => sorts.indexOf(sorts[index]) === index);
  return [...new Set([...firsts, ...pool])]
    .slice(0, count)
    .map(({ input, expect }) => ({ input, output: expect }));
}

/** Examples come from the cases that are skipped, so none of them is scored. */
export function splitCases({ name, cases }, { examples, skip, limit }) {
  const scored = cases.slice(skip, skip + limit);
  if (scored.length === 0) throw new Error(`${name} has only ${cases.length} cases. Lower --skip.`);
  if (examples > skip)
    throw new Error(`${examples} examples need as many skipped cases. Raise --skip.`);
  return { examples: pickExamples(cases.slice(0, skip), examples), scored };
}
