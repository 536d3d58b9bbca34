// The data that a diff gives: its report, and the change of each prompt.

/** One request that differs. `sample` is absent for the request without one. */
export interface RequestChange {
  readonly sample?: string;
  readonly tokens: { readonly before: number; readonly after: number };
  /** Whether the system message or the tools changed, which empties a provider's prompt cache. */
  readonly systemPrefixChanged: boolean;
  /** What the budget now takes from this request beyond what it took before, as sentences. */
  readonly losses: readonly string[];
  /** Unified hunks, without file headers. */
  readonly diff: string;
  /** Both requests as a preview shows them; empty for a side that has none. */
  readonly text: { readonly before: string; readonly after: string };
}

/** A changed slot or template file, where no changed request shows all of the change. */
export interface DefinitionChange {
  /** Such as `tools`, or `template prompts/tone.md`. */
  readonly name: string;
  /** Unified hunks, without file headers. */
  readonly diff: string;
  /** Both versions, with parents and includes applied; empty for a side that has none. */
  readonly text: { readonly before: string; readonly after: string };
}

export interface PromptChange {
  readonly prompt: string;
  readonly status: "added" | "removed" | "changed" | "renamed" | "repaired";
  /** The earlier name of a prompt that was renamed. */
  readonly from?: string;
  /** The ways in which the change breaks the code that calls the prompt, as sentences. */
  readonly breaking: readonly string[];
  /** Changes that no request shows, such as those of `.meta`, `.cases` and `.budget`. */
  readonly notes: readonly string[];
  /** Set where only `.meta` or the cases changed, so that no request can differ. */
  readonly isNotSent?: true;
  readonly requests: readonly RequestChange[];
  readonly definitions: readonly DefinitionChange[];
}

/** Whether one of a change's notes is about `.meta`. */
export const isMetaNote = (note: string): boolean => note.startsWith(".meta.");

/** A prompt that cannot be loaded or rendered in the working tree. */
export interface BrokenPrompt {
  readonly prompt: string;
  /** False for a new prompt, and for one that was already broken at the ref. */
  readonly loadedBefore: boolean;
}

export interface DiffReport {
  readonly ref: string;
  /** The number of prompts, including the broken ones. */
  readonly prompts: number;
  /** Whether the token counts are estimates. */
  readonly estimated: boolean;
  readonly changes: readonly PromptChange[];
  readonly broken: readonly BrokenPrompt[];
  /** Why the broken prompts do not load, each message once. */
  readonly errors: readonly string[];
}
