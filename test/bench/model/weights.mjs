// Downloads a model from the Hugging Face hub, and says how Ollama must import and serve it.
import { execFile } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const MODELS_FOLDER = resolve(".cache/models");
export const SMOLLM3 = "HuggingFaceTB/SmolLM3-3B";

const IMPORTED_FILES = [
  "config.json",
  "generation_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];
const SMOLLM3_FILES = [
  "config.json",
  "tokenizer.json",
  "model-00001-of-00002.safetensors",
  "model-00002-of-00002.safetensors",
];

const besideThisFile = (name) => fileURLToPath(new URL(name, import.meta.url));

async function download(name, files) {
  const folder = join(MODELS_FOLDER, name);
  mkdirSync(folder, { recursive: true });
  for (const file of files.filter((one) => !existsSync(join(folder, one)))) {
    const response = await fetch(`https://huggingface.co/${name}/resolve/main/${file}`);
    if (!response.ok)
      throw new Error(
        `The hub answered ${response.status} for ${file} of ${name}. Check the name, or give a folder.`,
      );
    await pipeline(response.body, createWriteStream(join(folder, `${file}.part`)));
    renameSync(join(folder, `${file}.part`), join(folder, file));
  }
  return folder;
}

/** Ollama cannot import this architecture, so it is converted first. That needs `pip install gguf`. */
async function prepareSmolLM3(python) {
  const folder = await download(SMOLLM3, SMOLLM3_FILES);
  const gguf = join(folder, "smollm3.gguf");
  if (!existsSync(gguf)) {
    await promisify(execFile)(python, [
      besideThisFile("smollm3-to-gguf.py"),
      folder,
      `${gguf}.part`,
    ]);
    renameSync(`${gguf}.part`, gguf);
  }
  const modelfile = readFileSync(besideThisFile("smollm3.Modelfile"), "utf8").replace(
    "./smollm3.gguf",
    () => gguf,
  );
  // With eight slots and the multi-user cache, its runner stops.
  return { modelfile, env: { OLLAMA_NUM_PARALLEL: "4" } };
}

/** The text of the model's Modelfile, and the server's settings for it. `model` is a name on the hub, or a folder. */
export async function prepareWeights(model, python = "python3") {
  if (model === SMOLLM3) return prepareSmolLM3(python);
  const folder = existsSync(model) ? resolve(model) : await download(model, IMPORTED_FILES);
  return {
    modelfile: `FROM ${folder}\nPARAMETER repeat_penalty 1\n`,
    env: { OLLAMA_NUM_PARALLEL: "8", OLLAMA_MULTIUSER_CACHE: "1" },
  };
}
