// A real Ollama on loopback, serving a model from the Hugging Face hub or from a folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import pRetry from "p-retry";

export const DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
/** The name under which the server knows the model. */
export const SERVED_AS = "measured";

const HOME = resolve(".cache/models");
const FILES = [
  "config.json",
  "generation_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

async function download(name) {
  const folder = join(HOME, name);
  mkdirSync(folder, { recursive: true });
  for (const file of FILES.filter((one) => !existsSync(join(folder, one)))) {
    const response = await fetch(`https://huggingface.co/${name}/resolve/main/${file}`);
    if (!response.ok)
      throw new Error(`The hub answered ${response.status} for ${file} of ${name}. Check the name, or give a folder.`);
    await pipeline(response.body, createWriteStream(join(folder, `${file}.part`)));
    renameSync(join(folder, `${file}.part`), join(folder, file));
  }
  return folder;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const settingsFor = (host) => ({
  ...process.env,
  HOME,
  OLLAMA_MODELS: join(HOME, "ollama"),
  OLLAMA_HOST: host,
  OLLAMA_NO_CLOUD: "1",
  // The old engine splits an imported model's text into the wrong tokens, and does not say so.
  OLLAMA_NEW_ENGINE: "1",
  OLLAMA_NUM_PARALLEL: "8",
  OLLAMA_MULTIUSER_CACHE: "1",
  OLLAMA_CONTEXT_LENGTH: "2048",
});

export async function startOllama(model = DEFAULT_MODEL, threads = availableParallelism()) {
  const weights = existsSync(model) ? resolve(model) : await download(model);
  const host = `127.0.0.1:${await freePort()}`;
  const env = settingsFor(host);
  mkdirSync(HOME, { recursive: true });
  const server = spawn("ollama", ["serve"], { env, stdio: "ignore" });
  await once(server, "spawn").catch(() => {
    throw new Error("ollama is not on the PATH; .ci/run shows how to install it.");
  });
  const closed = once(server, "close");
  const kill = () => server.kill();
  process.once("exit", kill);
  await pRetry(() => fetch(`http://${host}`), { retries: 120, factor: 1, minTimeout: 500 });
  const modelfile = join(HOME, "Modelfile");
  writeFileSync(modelfile, `FROM ${weights}\nPARAMETER num_thread ${threads}\nPARAMETER repeat_penalty 1\n`);
  await promisify(execFile)("ollama", ["create", SERVED_AS, "--file", modelfile], { env, maxBuffer: 2 ** 26 });
  return { baseURL: `http://${host}/v1`, stop: () => kill() && closed };
}
