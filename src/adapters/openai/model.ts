import OpenAI, { APIConnectionError, APIError } from "openai";
import pRetry from "p-retry";
import { abortable, linkedController, throwIfAborted } from "../../core/abort.js";
import { fail, PromptError, reasonOf } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Model, ModelEvent } from "../../core/model.js";
import { checkCount, checkOptions } from "../../core/options.js";
import { ChunkReader } from "./chunks.js";
import { type OpenAIDialect, toOpenAI } from "./wire.js";

/** What `openaiCompatible()` takes. */
export interface OpenAICompatibleOptions extends OpenAIDialect {
  readonly model: string;
  /** Such as `http://localhost:11434/v1`. Without it, OpenAI is called, with `OPENAI_API_KEY`. */
  readonly baseURL?: string;
  readonly apiKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** For one request, from its first attempt to the end of its body. The default is 10 minutes. */
  readonly timeoutMs?: number;
  /** The `openai` SDK's name for `timeoutMs`. */
  readonly timeout?: number;
  /** Further attempts after a 408, 429, 5xx or failed connection. The default is 2. */
  readonly maxRetries?: number;
  /** The longest wait before a retry, whatever `Retry-After` asks. The default is 8 seconds. */
  readonly maxRetryDelayMs?: number;
  readonly fetch?: typeof fetch;
}

const OPENAI_URL = "https://api.openai.com/v1";
const LONGEST_TIMER = 2 ** 31 - 1;
const FIRST_DELAY_MS = 500;
const OPTIONS = [
  "model",
  "baseURL",
  "apiKey",
  "headers",
  "timeoutMs",
  "timeout",
  "maxRetries",
  "maxRetryDelayMs",
  "fetch",
  "developerRole",
  "maxTokensName",
  "video",
];

const environment = (name: string): string | undefined => globalThis.process?.env?.[name];

function createClient(
  { baseURL = OPENAI_URL, headers, fetch }: OpenAICompatibleOptions,
  apiKey: string | undefined,
): OpenAI {
  // The SDK takes a key, an organization, a project and headers from the environment, and sends them to any host.
  const ambient = (environment("OPENAI_CUSTOM_HEADERS") ?? "").split("\n").filter((line) => line.includes(":"));
  const removed = Object.fromEntries(
    ambient.map((line) => [line.slice(0, line.indexOf(":")).trim().toLowerCase(), null]),
  );
  return new OpenAI({
    baseURL,
    fetch,
    apiKey: "unused",
    ...(baseURL !== OPENAI_URL && { organization: null, project: null }),
    adminAPIKey: null,
    defaultHeaders: { ...removed, authorization: apiKey ? `Bearer ${apiKey}` : null, ...headers },
    // A redirect would carry the headers, and the prompt, to a host that they were not given for.
    fetchOptions: { redirect: "manual" },
    maxRetries: 0,
    timeout: LONGEST_TIMER,
    logLevel: "off",
    dangerouslyAllowBrowser: !apiKey,
  });
}

const isTransient = (error: unknown): boolean =>
  error instanceof APIConnectionError ||
  (error instanceof APIError && (error.status === 408 || error.status === 429 || error.status >= 500));

function requestedDelay(error: unknown): number {
  const header = error instanceof APIError ? error.headers?.get("retry-after") : undefined;
  return (Number(header) * 1000 || Date.parse(header ?? "") - Date.now() || 0) as number;
}

async function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  await abortable(new Promise((resolve) => (timer = setTimeout(resolve, milliseconds))), signal).finally(() =>
    clearTimeout(timer),
  );
}

function fixFor(status: number | undefined): string {
  if (status === 401 || status === 403)
    return "Check the key (apiKey, or --api-key-env); none is sent to a base URL unless it is given.";
  if (status === 404) return "Check the model's name, and that baseURL ends in the API's root, often /v1.";
  if (status !== undefined && status >= 300 && status < 400)
    return "Redirects are not followed; give the final address as baseURL.";
  if (status === 400 || status === 413 || status === 422) return "Change the request as the server asks.";
  return "Check that the server is up at baseURL, and try again.";
}

/** A model on any server that speaks OpenAI's Chat Completions. */
export function openaiCompatible(options: OpenAICompatibleOptions): Model {
  checkOptions(options, OPTIONS, "openaiCompatible()");
  const {
    model,
    baseURL = OPENAI_URL,
    timeoutMs = options.timeout ?? 600_000,
    maxRetries = 2,
    maxRetryDelayMs = 8000,
  } = options;
  if (typeof model !== "string" || model === "")
    fail("missing-model", "openaiCompatible() was given no model name.", 'Pass one, as in { model: "qwen3:8b" }.');
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL))
    fail(
      "invalid-value",
      `${excerpt(baseURL)} is not a base URL.`,
      "Write it in full, as in http://localhost:11434/v1.",
    );
  for (const [name, value] of Object.entries({ timeoutMs, maxRetries, maxRetryDelayMs })) checkCount(value, name);
  const apiKey = (
    options.apiKey ?? (options.baseURL === undefined ? environment("OPENAI_API_KEY") : undefined)
  )?.trim();
  if (!apiKey && options.baseURL === undefined)
    fail(
      "missing-model",
      "There is neither a baseURL nor a key for OpenAI.",
      "Pass baseURL or apiKey, or set OPENAI_API_KEY.",
    );
  const client = createClient(options, apiKey);
  const { origin, hostname, username, password } = new URL(baseURL);
  const isOpenAI = /(?:^|\.)openai\.(?:azure\.)?com$/.test(hostname);
  const dialect: OpenAIDialect = {
    maxTokensName: isOpenAI ? "max_completion_tokens" : "max_tokens",
    video: !isOpenAI,
    ...options,
  };
  const secrets = [
    apiKey,
    username,
    password,
    ...Object.values(options.headers ?? {}).map((value) => value.replace(/^\w+ /, "")),
  ].filter((secret) => secret && secret.length > 3) as string[];

  /** Servers may echo the key, so their words are cleaned, and the SDK's own error is not kept as the cause. */
  function failure(error: unknown): PromptError {
    let root = error;
    while (root instanceof Error && root.cause instanceof Error) root = root.cause;
    const status = error instanceof APIError ? error.status : undefined;
    const reason = secrets.reduce((text, secret) => text.replaceAll(secret, "[redacted]"), reasonOf(root));
    const shortened = reason.length > 600 ? `${reason.slice(0, 600)}...` : reason;
    return new PromptError({
      code: "model-failed",
      problem: `The request to ${origin} failed: ${shortened}`,
      fix: fixFor(status),
      status,
    });
  }

  return {
    async *stream(request, { signal: outer } = {}): AsyncGenerator<ModelEvent> {
      const body = {
        model,
        stream_options: { include_usage: true },
        ...toOpenAI(request, dialect),
        stream: true,
      } as const;
      const { controller, release } = linkedController(outer);
      const { signal } = controller;
      const timer = setTimeout(() => controller.abort(), Math.min(timeoutMs, LONGEST_TIMER));
      const reader = new ChunkReader();
      try {
        const { data, response } = await pRetry(() => client.chat.completions.create(body, { signal }).withResponse(), {
          signal,
          retries: maxRetries,
          minTimeout: 0,
          async shouldRetry({ error, attemptNumber }) {
            if (!isTransient(error)) return false;
            const backoff = FIRST_DELAY_MS * 2 ** (attemptNumber - 1) * (1 - Math.random() / 4);
            await sleep(Math.min(Math.max(requestedDelay(error), backoff), maxRetryDelayMs), signal);
            return true;
          },
        });
        for await (const chunk of data) yield* reader.read(chunk);
        // The SDK ends the stream in silence on an abort, a cut connection or a page that is no stream.
        signal.throwIfAborted();
        const type = response.headers.get("content-type") ?? "";
        if (reader.problem)
          throw new Error(
            /event-stream/.test(type)
              ? reader.problem
              : `it answered with ${type || "an untyped body"}, not with a stream of chat completions`,
          );
      } catch (error) {
        throwIfAborted(outer);
        if (signal.aborted)
          fail(
            "timeout",
            `The request to ${origin} timed out after ${timeoutMs} ms.`,
            "Raise timeoutMs, or ask for a shorter reply.",
          );
        throw failure(error);
      } finally {
        clearTimeout(timer);
        release();
        controller.abort();
      }
      yield* reader.end();
    },
  };
}
