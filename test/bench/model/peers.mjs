// Other frameworks on the same cases. Each reads its own replies, and evaluate() scores what it read.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath, pathToFileURL } from "node:url";
import pMap from "p-map";
import { createAgent } from "slotwise";
import { evaluate } from "slotwise/eval";
import { scriptedModel } from "slotwise/testing";
import { startProxy } from "./proxy.mjs";

const SCRIPTS = {
  agently: ["agently_peer.py"],
  dspy: ["dspy_peer.py", "chat"],
  "dspy-json": ["dspy_peer.py", "json"],
};

async function inPython([script, ...more], { task, scored, url, options }) {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const args = [
    path,
    task.file,
    url,
    options.served,
    options.maxTokens,
    options.concurrency,
    ...more,
  ];
  // LiteLLM would otherwise fetch its list of prices when it is imported.
  const env = { ...process.env, LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  const child = spawn(options.python, args.map(String), {
    cwd: options.cache,
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(JSON.stringify({ skipped: task.cases.slice(0, options.skip), scored }));
  const [output, [status]] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (status !== 0)
    throw new Error(`${script} failed. Install its framework for ${options.python}.`);
  const rows = output
    .split("\n")
    .flatMap((line) => (line.startsWith("{") ? [JSON.parse(line)] : []));
  return new Map(rows.map(({ id, data }) => [id, data]));
}

/** Another build of slotwise, to compare two wordings. */
async function inBuild(folder, { task, scored, url, options }) {
  const entry = (name) => import(pathToFileURL(resolve(folder, `dist/${name}.js`)));
  const model = (await entry("openai")).openaiCompatible({ baseURL: url, model: options.served });
  const agent = (await entry("index")).createAgent({ model, maxRetries: 0 });
  const draft = agent
    .loadYamlPrompt(task.file)
    .options({ temperature: 0, maxTokens: options.maxTokens });
  const unreadable = (error) => (error.issues?.length > 0 ? null : Promise.reject(error));
  const answer = async ({ id, input }) => [id, await draft.input(input).start().catch(unreadable)];
  return new Map(await pMap(scored, answer, { concurrency: options.concurrency }));
}

/** Every field is untyped here, so that a peer's wrong choice costs that field and not the whole reply. */
function scoreAnswers(answers, scored) {
  const shape = Object.fromEntries(
    scored.flatMap(({ expect }) => Object.keys(expect).map((name) => [name, "any"])),
  );
  const replies = scored.map(({ id }) => JSON.stringify(answers.get(id) ?? null));
  return evaluate(
    createAgent({ model: scriptedModel(replies), maxRetries: 0 }).output(shape),
    scored,
    {
      concurrency: 1,
    },
  );
}

export async function measurePeer(peer, task, scored, server, options) {
  const proxy = await startProxy({
    baseURL: server.baseURL,
    id: options.model,
    cache: resolve(options.cache, "peers"),
  });
  const job = { task, scored, url: proxy.url, options };
  try {
    const answers = await (Object.hasOwn(SCRIPTS, peer)
      ? inPython(SCRIPTS[peer], job)
      : inBuild(peer, job));
    const { calls, inputTokens } = proxy.totals;
    return {
      ...(await scoreAnswers(answers, scored)),
      tokensIn: inputTokens / calls,
      requests: calls,
    };
  } finally {
    proxy.close();
  }
}
