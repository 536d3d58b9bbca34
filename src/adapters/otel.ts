// Hooks that trace runs, requests and tools by OpenTelemetry's conventions for generative AI.
import {
  type Attributes,
  type Context,
  context,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import { abortable } from "../core/abort.js";
import { fail, PromptError } from "../core/errors.js";
import type { Hooks, RunContext } from "../core/hooks.js";
import { checkOptions } from "../core/options.js";
import * as attributes from "./otel-attributes.js";

/** What `otel()` takes. */
export interface OtelOptions {
  /** Puts messages, tool arguments, results and the text of errors on the spans. The default is false. */
  readonly captureContent?: boolean;
}

const TRACER = "slotwise";

/** Hooks for `createAgent({ hooks })`: a span for each run, and inside it one for each request and each tool. */
export function otel(options: OtelOptions = {}): Hooks {
  checkOptions(options, ["captureContent"], "otel()");
  const { captureContent = false } = options;
  // The text "false", as from an environment variable, would turn it on.
  if (typeof captureContent !== "boolean")
    fail("invalid-value", "captureContent is not a boolean.", "Give true or false.");
  /** A stream goes on in its reader's context, so the active one cannot tell which run a span belongs to. */
  const contexts = new WeakMap<RunContext, Context>();
  const contextOf = (run: RunContext): Context => contexts.get(run) ?? context.active();

  function start(
    operation: string,
    subject: string | undefined,
    run: RunContext,
    given: Attributes,
  ): Span {
    const kind = operation === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const name = subject === undefined ? operation : `${operation} ${subject}`;
    const all = { "gen_ai.operation.name": operation, ...attributes.runAttributes(run), ...given };
    return trace.getTracer(TRACER).startSpan(name, { kind, attributes: all }, contextOf(run));
  }

  /** An error's message may quote the prompt or the reply. */
  function markFailed(span: Span, error: unknown): void {
    const isError = error instanceof Error;
    span.setAttribute(
      "error.type",
      error instanceof PromptError ? error.code : isError ? error.name : "_OTHER",
    );
    if (error instanceof PromptError)
      span.setAttributes({ "http.response.status_code": error.status });
    span.setStatus({
      code: SpanStatusCode.ERROR,
      message: captureContent && isError ? error.message : undefined,
    });
  }

  return {
    run(run) {
      const { name } = run.prompt;
      const span = start("invoke_agent", name, run, {
        "gen_ai.agent.name": name,
        "gen_ai.request.model": run.model,
      });
      contexts.set(run, trace.setSpan(context.active(), span));
      return ({ result, error }) => {
        span.setAttributes(attributes.usageAttributes((result ?? error).usage));
        if (error) markFailed(span, error);
        span.end();
      };
    },

    call(call, run) {
      const span = start("chat", call.model, run, attributes.requestAttributes(call));
      if (captureContent) span.setAttributes(attributes.inputAttributes(call.request));
      return (outcome) => {
        span.setAttributes(attributes.responseAttributes(outcome));
        if (captureContent) span.setAttributes(attributes.outputAttributes(outcome));
        if (outcome.error) markFailed(span, outcome.error);
        span.end();
      };
    },

    async tool(call, next, run) {
      const span = start("execute_tool", call.name, run, attributes.toolAttributes(call));
      if (captureContent)
        span.setAttribute("gen_ai.tool.call.arguments", JSON.stringify(call.input));
      try {
        const result = await abortable(
          context.with(trace.setSpan(contextOf(run), span), next),
          run.signal,
        );
        if (captureContent) span.setAttributes(attributes.toolResultAttributes(result));
        return result;
      } catch (error) {
        markFailed(span, error);
        throw error;
      } finally {
        span.end();
      }
    },
  };
}
