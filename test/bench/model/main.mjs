// npm run bench:model -- TASKS. How well a trained model's first replies can be read, and how they score.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { program } from "commander";
import { createAgent } from "slotwise";
import { cachedModel, evaluate } from "slotwise/eval";
import { openaiCompatible } from "slotwise/openai";
import { DEFAULT_MODEL, SERVED_AS, startOllama } from "./ollama.mjs";
import { measurePeer } from "./peers.mjs";
import { readTasks, splitCases } from "./tasks.mjs";
import { SMOLLM3 } from "./weights.mjs";

const list = (text) => text.split(",").filter(Boolean);
const count = (text) =>
  /^\d+$/.test(text) ? Number(text) : program.error(`"${text}" is not a whole number.`);

program
  .name("npm run bench:model --")
  .argument("<tasks>", "a folder of tasks, each a folder with prompt.yaml and cases.jsonl")
  .option("--only <tasks>", "the tasks to run, with commas", list)
  .option(
    "--model <name>",
    `a name on the Hugging Face hub, such as ${SMOLLM3}, or a folder; with --base-url, the server's name`,
    DEFAULT_MODEL,
  )
  .option("--base-url <url>", "use this server, and start no Ollama")
  .option(
    "--threads <n>",
    "for the Ollama that is started; the default is one for each core",
    count,
  )
  .option(
    "--format <formats>",
    "the formats to compare, with commas; empty for peers alone",
    list,
    ["json"],
  )
  .option("--native", "send the shape as a native schema")
  .option(
    "--examples <counts>",
    "how many of the skipped cases become examples, with commas",
    (text) => list(text).map(count),
    [0],
  )
  .option("--no-turns", "send the examples as a section, not as turns")
  .option("--skip <n>", "cases to pass over", count, 200)
  .option("--limit <n>", "cases to score in each task", count, 100)
  .option("--max-tokens <n>", "for one reply", count, 96)
  .option(
    "--max-retries <n>",
    "also count the unreadable replies that this many corrections rescue",
    count,
    0,
  )
  .option(
    "--peer <peers>",
    "agently, dspy or dspy-json (which learn from the skipped cases), or the folder of another build of slotwise, with commas",
    list,
    [],
  )
  .option("--python <path>", "the interpreter that has the peers, and gguf for SmolLM3", "python3")
  .option("--concurrency <n>", "requests at once", count, 8)
  .option(
    "--cache <dir>",
    "where replies are kept",
    (dir) => resolve(dir),
    resolve(".cache/replies"),
  )
  .option("--show <n>", "print this many unreadable replies of each task", count, 0)
  .parse();

const options = {
  ...program.opts(),
  served: program.opts().baseUrl ? program.opts().model : SERVED_AS,
};
const tasks = readTasks(program.args[0], options.only);
mkdirSync(options.cache, { recursive: true });

// Started at the first reply that is not on disk, so that a rerun needs neither Ollama nor the model.
let ollama;
const server = {
  async baseURL() {
    if (options.baseUrl) return options.baseUrl;
    ollama ??= startOllama(options.model, options);
    return (await ollama).baseURL;
  },
};
const live = {
  async *stream(request, streamOptions) {
    const settings = {
      baseURL: await server.baseURL(),
      model: options.served,
      timeoutMs: 3_600_000,
    };
    yield* openaiCompatible(settings).stream(request, streamOptions);
  },
};
const model = cachedModel(live, { dir: options.cache, id: options.model });

function draftOf(task, format, examples, maxRetries) {
  const output = { ...task.prompt.output, $format: format, $native: options.native ?? false };
  const draft = createAgent({ model, maxRetries })
    .loadYamlPrompt(task.file)
    .output(output)
    .options({ temperature: 0, maxTokens: options.maxTokens });
  return examples.length > 0
    ? draft.examples(examples, options.turns ? { as: "turns" } : {})
    : draft;
}

async function measure(task, format, exampleCount) {
  const { examples, scored } = splitCases(task, { ...options, examples: exampleCount });
  const run = (cases, maxRetries) =>
    evaluate(draftOf(task, format, examples, maxRetries), cases, {
      concurrency: options.concurrency,
    });
  const report = await run(scored, 0);
  const failed = report.rows.find(({ outcome }) => outcome === "failed");
  if (failed) throw new Error(`${failed.id} got no reply: ${failed.error.message}`);
  const unreadable = report.rows.filter(({ outcome }) => outcome === "unreadable");
  for (const { id, error } of unreadable.slice(0, options.show))
    console.error(`${id}: ${JSON.stringify(error.reply)}\n  ${error.message}`);
  const again = scored.filter(({ id }) => unreadable.some((row) => row.id === id));
  const retried =
    options.maxRetries > 0 && again.length > 0 ? await run(again, options.maxRetries) : undefined;
  const rescued =
    retried && `${retried.outcomes.passed + retried.outcomes.wrong} of ${again.length}`;
  return { ...report, tokensIn: report.usage.inputTokens / report.cases, rescued };
}

const COLUMNS = {
  "Readable %": ({ outcomes, cases }) => (100 * (outcomes.passed + outcomes.wrong)) / cases,
  Score: ({ score }) => 100 * score,
  "Tokens in": ({ tokensIn }) => tokensIn,
};
const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

async function printRows(label, measureTask) {
  const rows = [];
  for (const task of tasks) {
    const report = await measureTask(task);
    rows.push(Object.values(COLUMNS).map((figure) => figure(report)));
    const note = report.rescued
      ? `corrections rescue ${report.rescued}`
      : report.requests
        ? `${report.requests} requests`
        : "";
    printRow([
      label,
      task.name,
      report.cases,
      ...rows.at(-1).map((figure) => figure.toFixed(1)),
      note,
    ]);
  }
  const means = rows[0].map(
    (_, column) => rows.reduce((sum, row) => sum + row[column], 0) / rows.length,
  );
  printRow([label, "mean", "", ...means.map((figure) => figure.toFixed(1)), ""]);
}

try {
  const header = ["Instructions", "Task", "Cases", ...Object.keys(COLUMNS), "Note"];
  printRow(header);
  printRow(header.map(() => "---"));
  for (const format of options.format)
    for (const examples of options.examples) {
      const label = [
        format,
        options.native && "native",
        examples > 0 && `${examples} examples`,
      ].filter(Boolean);
      await printRows(label.join(", "), (task) => measure(task, format, examples));
    }
  for (const peer of options.peer)
    await printRows(peer, (task) =>
      measurePeer(
        peer,
        task,
        splitCases(task, { ...options, examples: 0 }).scored,
        server,
        options,
      ),
    );
} finally {
  await (await ollama)?.stop();
}
