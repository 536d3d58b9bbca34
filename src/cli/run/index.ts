// `slotwise run`: one request, or a batch of them.
import type { Command } from "commander";
import { Execution } from "../../agent/execution.js";
import { prepareRun } from "../../commands/models/prepare-run.js";
import { PromptError } from "../../core/errors.js";
import type { RunResult, Trimmed } from "../../core/model.js";
import { issueText } from "../../output/parse/parser.js";
import type { Draft } from "../../render/draft.js";
import { mergedValue } from "../../slots/layer.js";
import { lossText } from "../preview/explanation.js";
import { sayNote } from "../shared/problems.js";
import { projectFor } from "../shared/project.js";
import { type RequestOptions, withInputRead } from "../shared/request-options.js";
import {
  messageColors,
  print,
  printable,
  printableLine,
  printJson,
  say,
} from "../shared/terminal.js";
import { type ModelOptions, rethrowAsUsageError } from "./model-options.js";

interface RunOptions extends RequestOptions, ModelOptions {
  readonly replay?: boolean;
  readonly inputs?: string;
  readonly column?: readonly string[];
  readonly out?: string;
  readonly concurrency?: number;
  readonly retryFailed?: boolean;
  readonly allowMixed?: boolean;
}

const LONGEST_REPLY_SHOWN = 4000;

function usageProblem(options: RunOptions): string | undefined {
  const { replay, sample, baseUrl, modelFile, inputs, out, concurrency, retryFailed, column } =
    options;
  if (replay && sample === undefined) return "--replay needs --sample, whose stored reply it uses";
  if (!replay && !baseUrl && modelFile === undefined)
    return "run needs --base-url and --model, or --model-file, or --sample with --replay";
  if (inputs !== undefined)
    return out === undefined ? "--inputs needs --out, the file for the results" : undefined;
  return out !== undefined || concurrency || retryFailed || column
    ? "--out, --column, --concurrency and --retry-failed go with --inputs"
    : undefined;
}

export async function run(file: string, given: RunOptions, command: Command): Promise<void> {
  const problem = usageProblem(given);
  if (problem) command.error(`error: ${problem}`);
  const options = await withInputRead(given);
  const project = await projectFor(options, "request");
  const { inputs, out, column: columns, concurrency = 4 } = options;
  try {
    if (inputs === undefined || out === undefined) {
      const { draft } = await prepareRun(project, file, { ...options, note: sayNote });
      return printResult(await runOnce(draft), draft);
    }
    const { batch } = await import("./batch.js");
    await batch(project, file, { ...options, inputs, out, columns, concurrency });
  } catch (error) {
    await rethrowAsUsageError(error, command);
  }
}

async function runOnce(draft: Draft): Promise<RunResult<unknown>> {
  let result: RunResult<unknown> | undefined;
  try {
    for await (const event of new Execution<unknown>(draft).stream()) {
      if (event.type === "done") result = event.result;
      if (event.type === "retry" && process.stderr.isTTY)
        sayRetry(event.error, event.attempt, draft);
    }
  } catch (error) {
    if (error instanceof PromptError) sayTrimmed(error.trimmed ?? []);
    const reply = error instanceof PromptError ? error.attempts?.at(-1)?.text : undefined;
    if (reply?.trim()) sayLastReply(reply);
    throw error;
  }
  return result as RunResult<unknown>;
}

function sayRetry(
  { issues: [issue], code }: PromptError,
  attempt: number,
  { settings }: Draft,
): void {
  const reason = printableLine(issue ? issueText(issue) : code);
  say(messageColors.dim(`Asking again (${attempt} of ${settings.maxRetries + 1}): ${reason}`));
}

function sayTrimmed(trimmed: readonly Trimmed[]): void {
  if (trimmed.length > 0) say(`Trimmed to the budget: ${trimmed.map(lossText).join("; ")}.`);
}

function sayLastReply(reply: string): void {
  const rest = reply.length - LONGEST_REPLY_SHOWN;
  const shown =
    rest > 0
      ? `${reply.slice(0, LONGEST_REPLY_SHOWN)}\n[and ${rest} more characters]`
      : reply.trimEnd();
  say(`The last reply was:\n${printable(shown.replaceAll("\r\n", "\n")).replace(/^/gm, "  ")}`);
}

function printResult(result: RunResult<unknown>, { layers }: Draft): void {
  sayTrimmed(result.trimmed);
  if (result.status === "tool-calls") {
    say("The model called tools instead of answering; these are its calls.");
    printJson({ toolCalls: result.toolCalls });
  } else if (mergedValue(layers, "output")) printJson(result.data);
  else print(printable(result.text));
}
