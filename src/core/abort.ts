// Waiting on abort signals.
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

const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

function notifyListeners(this: AbortSignal): void {
  for (const react of listenersBySignal.get(this) ?? []) react();
}

/** Calls `react` on an abort, until it is released. All share one listener, since Node warns of a leak at eleven. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  if (signal.aborted) {
    react();
    return () => {};
  }
  const reactions = listenersBySignal.get(signal) ?? new Set();
  if (reactions.size === 0) {
    listenersBySignal.set(signal, reactions);
    signal.addEventListener("abort", notifyListeners);
  }
  reactions.add(react);
  return () => {
    if (reactions.delete(react) && reactions.size === 0)
      signal.removeEventListener("abort", notifyListeners);
  };
}

/** Settles as `work` does, or fails at once on an abort, whether or not the work heeds the signal. */
export function abortable<T>(
  work: T | PromiseLike<T>,
  signal: AbortSignal | undefined,
): Promise<T> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const release = onAbort(signal, () => reject(abortError(signal)));
    Promise.resolve(work).then(resolve, reject).then(release);
  });
}

/** A controller that also aborts with `parent`, until it is released. `AbortSignal.any` leaks on a long-lived parent in Node 20. */
export function linkedController(parent: AbortSignal | undefined): {
  controller: AbortController;
  release(): void;
} {
  const controller = new AbortController();
  return {
    controller,
    release: parent ? onAbort(parent, () => controller.abort(parent.reason)) : () => {},
  };
}
