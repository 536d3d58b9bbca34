// Helpers for abort signals: listening to them, racing a promise against them, and linking them.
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
  for (const listener of listenersBySignal.get(this) ?? []) listener();
}

/**
 * Calls `listener` when the signal aborts, and returns a function that removes it. All listeners of
 * a signal share one event listener, because Node warns of a leak when a signal has more than ten.
 */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  if (signal.aborted) {
    listener();
    return () => {};
  }
  const listeners = listenersBySignal.get(signal) ?? new Set();
  if (listeners.size === 0) {
    listenersBySignal.set(signal, listeners);
    signal.addEventListener("abort", notifyListeners);
  }
  listeners.add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0)
      signal.removeEventListener("abort", notifyListeners);
  };
}

/** Settles as `work` does, but rejects as soon as the signal aborts, even if `work` ignores it. */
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

/**
 * A controller that also aborts when `parent` does, until it is released. `AbortSignal.any` would
 * do this, but in Node 20 it leaks memory on a long-lived parent.
 */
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
