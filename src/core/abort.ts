import { PromptError } from "./errors.js";

export function abortError(signal: AbortSignal): PromptError {
  return new PromptError({
    code: "aborted",
    problem: "The request was aborted by its signal.",
    fix: "Start it again if you still need the result.",
    cause: signal.reason,
  });
}

export function throwIfAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError(signal);
}

/** Settles as `work` does, or fails at once on an abort, whether or not the work heeds the signal. */
export function abortable<T>(work: T | PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(abortError(signal));
    if (signal.aborted) onAbort();
    else signal.addEventListener("abort", onAbort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** A controller that also aborts with `parent`, until it is released. `AbortSignal.any` leaks on a long-lived parent in Node 20. */
export function linkedController(parent: AbortSignal | undefined): { controller: AbortController; release(): void } {
  const controller = new AbortController();
  const forward = (): void => controller.abort(parent?.reason);
  if (parent?.aborted) forward();
  else parent?.addEventListener("abort", forward, { once: true });
  return { controller, release: () => parent?.removeEventListener("abort", forward) };
}
