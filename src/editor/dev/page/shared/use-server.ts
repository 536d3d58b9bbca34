// Follows the server's events, and whether it can still be reached.
import { useEffect, useState } from "preact/hooks";
import type { ServerEvent } from "../../api.js";
import { serverUrl } from "./client.js";

export interface ServerState {
  /** `refused` means that a server answers, but not to this token. */
  readonly connection: "open" | "lost" | "refused";
  /** Each counts up when what it names must be fetched again. */
  readonly filesVersion: number;
  readonly evalVersion: number;
}

function afterEvent(state: ServerState, { type }: ServerEvent): ServerState {
  // Anything may have changed before a connection was ready.
  return {
    connection: "open",
    filesVersion: state.filesVersion + (type === "eval" ? 0 : 1),
    evalVersion: state.evalVersion + (type === "files" ? 0 : 1),
  };
}

function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = (): void => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", update);
    update();
    return () => document.removeEventListener("visibilitychange", update);
  }, []);
  return isVisible;
}

export function useServer(): ServerState {
  const [state, setState] = useState<ServerState>({
    connection: "open",
    filesVersion: 0,
    evalVersion: 0,
  });
  // A browser allows six connections to one server, so a tab in the background gives up its own.
  const isVisible = useIsVisible();
  useEffect(() => {
    if (!isVisible) return;
    const events = new EventSource(serverUrl("/api/events"));
    events.onmessage = ({ data }) => setState((earlier) => afterEvent(earlier, JSON.parse(data)));
    events.onerror = () => {
      const connection = events.readyState === EventSource.CLOSED ? "refused" : "lost";
      setState((earlier) => ({ ...earlier, connection }));
    };
    return () => events.close();
  }, [isVisible]);
  return state;
}
