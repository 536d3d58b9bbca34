// Runs one request on one or more models at once, and follows their replies.
import { useEffect, useRef, useState } from "preact/hooks";
import type { RunEvent, RunRequest, RunResultView } from "../../api.js";
import { messageOf, streamRun } from "../shared/client.js";

export interface ModelRun {
  readonly id: number;
  readonly request: RunRequest;
  readonly status: "running" | "done" | "failed" | "stopped";
  /** The latest reply, as far as it has come. */
  readonly text: string;
  /** Why each earlier reply was refused. */
  readonly retries: readonly string[];
  readonly result?: RunResultView;
  readonly error?: string;
}

function afterEvent(run: ModelRun, event: RunEvent): ModelRun {
  switch (event.type) {
    case "text":
      return { ...run, text: run.text + event.text };
    case "retry":
      return { ...run, text: "", retries: [...run.retries, event.reason] };
    case "done":
      return { ...run, status: "done", result: event.result };
    case "error":
      return { ...run, status: "failed", error: event.error };
  }
}

async function follow(
  first: ModelRun,
  signal: AbortSignal,
  show: (run: ModelRun) => void,
): Promise<void> {
  let run = first;
  try {
    for await (const event of streamRun(run.request, signal)) {
      run = afterEvent(run, event);
      show(run);
    }
    if (run.status === "running") throw new Error("The connection closed before the reply ended.");
  } catch (error) {
    if (run.status !== "running") return;
    if (signal.aborted) show({ ...run, status: "stopped" });
    else show({ ...run, status: "failed", error: messageOf(error) });
  }
}

export function useRuns() {
  const [runs, setRuns] = useState<readonly ModelRun[]>([]);
  const controller = useRef(new AbortController());
  const lastId = useRef(0);
  const stop = (): void => controller.current.abort();
  useEffect(() => stop, []);

  function show(run: ModelRun): void {
    setRuns((earlier) => earlier.map((one) => (one.id === run.id ? run : one)));
  }

  function start(requests: readonly RunRequest[]): void {
    stop();
    controller.current = new AbortController();
    const started = requests.map(
      (request): ModelRun => ({
        id: ++lastId.current,
        request,
        status: "running",
        text: "",
        retries: [],
      }),
    );
    setRuns(started);
    for (const run of started) void follow(run, controller.current.signal, show);
  }

  return { runs, isRunning: runs.some(({ status }) => status === "running"), start, stop };
}
