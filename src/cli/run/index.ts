import type { Command } from "commander";
import { scriptedModel } from "../../adapters/testing.js";
import { Execution } from "../../agent/execution.js";
import { fail } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import type { Sample } from "../../files/load.js";
import { mergedValue } from "../../slots/layer.js";
import { draftFor, type RequestOptions, withInputRead } from "../shared/request-options.js";
import { print, printable, printableLine, printJson, say } from "../shared/terminal.js";
import { replyText, Workspace } from "../shared/workspace.js";

interface RunOptions extends RequestOptions {
  readonly baseUrl?: string;
  readonly model?: string;
  readonly apiKeyEnv?: string;
  readonly replay?: boolean;
  readonly inputs?: string;
  readonly out?: string;
  readonly concurrency?: number;
  readonly retryFailed?: boolean;
  readonly allowMixed?: boolean;
}

function usageProblem({
  replay,
  sample,
  baseUrl,
  model,
  inputs,
  out,
  concurrency,
  retryFailed,
}: RunOptions): string | undefined {
  if (replay && sample === undefined) return "--replay needs --sample, whose stored reply it uses";
  if (!replay && (!baseUrl || !model)) return "run needs --base-url and --model, or --sample with --replay";
  if (inputs !== undefined) return out === undefined ? "--inputs needs --out, the file for the results" : undefined;
  return out !== undefined || concurrency || retryFailed
    ? "--out, --concurrency and --retry-failed go with --inputs"
    : undefined;
}

export async function run(file: string, given: RunOptions, command: Command): Promise<void> {
  const problem = usageProblem(given);
  if (problem) command.error(`error: ${problem}`);
  const options = await withInputRead(given);
  const { draft: loaded, sample } = draftFor(await Workspace.open(options, "request"), file, options);
  const connection =
    options.replay && sample ? { model: replaying(sample), maxRetries: 0 } : { model: await connect(options) };
  const draft = { ...loaded, settings: { ...loaded.settings, ...connection } };
  const {
    inputs,
    out,
    concurrency = 4,
    retryFailed = false,
    allowMixed = false,
    model: answerer = `--replay ${sample?.name}`,
  } = options;
  if (inputs !== undefined && out !== undefined)
    return (await import("./batch.js")).runBatch(draft, {
      inputs,
      out,
      concurrency,
      retryFailed,
      allowMixed,
      answerer,
    });
  const result = await new Execution<unknown>(draft).run();
  if (result.status === "tool-calls") {
    say("The model called tools instead of answering; these are its calls.");
    printJson({ toolCalls: result.toolCalls });
  } else if (mergedValue(draft.layers, "output")) printJson(result.data);
  else print(printable(result.text));
}

function replaying({ name, reply, args, input }: Sample): Model {
  if (!reply)
    fail(
      "invalid-value",
      `The sample "${name}" has no stored reply.`,
      "Add reply: to it, or run it on a model.",
      (input ?? args)?.origin,
    );
  say(`Replaying the stored reply of the sample "${printableLine(name)}"; no model is called.`);
  return { stream: (request, options) => scriptedModel([replyText(reply)]).stream(request, options) };
}

async function connect({ baseUrl, model = "", apiKeyEnv }: RunOptions): Promise<Model> {
  const apiKey = apiKeyEnv === undefined ? undefined : process.env[apiKeyEnv];
  if (apiKeyEnv !== undefined && !apiKey) {
    // What is no variable's name may be the key itself, and must not be printed.
    const name = /^[A-Z_][A-Z\d_]*$/.test(apiKeyEnv) ? apiKeyEnv : "that --api-key-env names";
    fail(
      "invalid-value",
      `The environment variable ${name} is not set.`,
      "Set it to the key, and give --api-key-env the variable's name.",
    );
  }
  const { openaiCompatible } = await import("../../adapters/openai/model.js");
  return openaiCompatible({ baseURL: baseUrl, model, apiKey });
}
