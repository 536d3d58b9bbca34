// A real Ollama on loopback, serving a model from the Hugging Face hub or from a folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pRetry from "p-retry";
import { MODELS_FOLDER, prepareWeights } from "./weights.mjs";

export const DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct";
/** The name under which the server knows the model. */
export const SERVED_AS = "measured";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const settingsFor = (host) => ({
  ...process.env,
  HOME: MODELS_FOLDER,
  OLLAMA_MODELS: join(MODELS_FOLDER, "ollama"),
  OLLAMA_HOST: host,
  OLLAMA_NO_CLOUD: "1",
  // The old engine splits an imported model's text into the wrong tokens, and does not say so.
  OLLAMA_NEW_ENGINE: "1",
  OLLAMA_CONTEXT_LENGTH: "2048",
});

export async function startOllama(
  model = DEFAULT_MODEL,
  { threads = availableParallelism(), python } = {},
) {
  const weights = await prepareWeights(model, python);
  const host = `127.0.0.1:${await freePort()}`;
  const env = { ...settingsFor(host), ...weights.env };
  mkdirSync(MODELS_FOLDER, { recursive: true });
  const server = spawn("ollama", ["serve"], { env, stdio: "ignore" });
  await once(server, "spawn").catch(() => {
    throw new Error("ollama is not on the PATH; .ci/run shows how to install it.");
  });
  const closed = once(server, "close");
  const kill = () => server.kill();
  process.once("exit", kill);
  await pRetry(() => fetch(`http://${host}`), { retries: 120, factor: 1, minTimeout: 500 });
  const modelfile = join(MODELS_FOLDER, "Modelfile");
  writeFileSync(modelfile, `${weights.modelfile}PARAMETER num_thread ${threads}\n`);
  await promisify(execFile)("ollama", ["create", SERVED_AS, "--file", modelfile], {
    env,
    maxBuffer: 2 ** 26,
  });
  return { baseURL: `http://${host}/v1`, stop: () => kill() && closed };
}
