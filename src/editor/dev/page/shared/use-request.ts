// Holds the state of a request to the server: one that follows its inputs, or one on a click.
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "./client.js";

export interface RequestState<Value> {
  /** The latest answer. It stays while the next one loads, and if that one fails. */
  readonly value?: Value;
  readonly error?: string;
  readonly isPending: boolean;
}

/**
 * Loads a value, and loads it again when one of `inputs` changes. Only one request is under way at
 * a time, so answers come in order and fast typing does not pile up work on the server.
 */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  inputs: readonly unknown[],
): RequestState<Value> {
  const [state, setState] = useState<RequestState<Value>>({ isPending: true });
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isLatest = true;
    setState((earlier) => ({ ...earlier, isPending: true }));
    queue.current = queue.current.then(async () => {
      if (!isLatest) return;
      try {
        setState({ value: await load(), isPending: !isLatest });
      } catch (error) {
        setState(({ value }) => ({ value, error: messageOf(error), isPending: !isLatest }));
      }
    });
    return () => {
      isLatest = false;
    };
  }, inputs);
  return state;
}

export interface Action<Value> extends RequestState<Value> {
  /** Does nothing while earlier work is pending, so a double click saves once. */
  perform(work: () => Promise<Value>): Promise<void>;
}

export function useAction<Value>(): Action<Value> {
  const [state, setState] = useState<RequestState<Value>>({ isPending: false });
  const isBusy = useRef(false);
  async function perform(work: () => Promise<Value>): Promise<void> {
    if (isBusy.current) return;
    isBusy.current = true;
    setState({ isPending: true });
    try {
      setState({ value: await work(), isPending: false });
    } catch (error) {
      setState({ error: messageOf(error), isPending: false });
    }
    isBusy.current = false;
  }
  return { ...state, perform };
}
