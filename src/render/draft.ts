// The types of what a request is rendered from: an agent's settings, and the slots of both scopes.
import type { OutputFormat } from "../core/format-names.js";
import type { Hooks } from "../core/hooks.js";
import type { Limits } from "../core/limits.js";
import type { Model } from "../core/model.js";
import type { Host } from "../loader/host.js";
import type { Registry } from "../prompts/registry.js";
import type { Layers } from "../slots/layer.js";
import type { Templates } from "../value/markers.js";
import type { Titles } from "./titles.js";

/** An agent's options, checked and with their defaults. */
export interface Settings {
  readonly host: Host;
  readonly model?: Model;
  /** The models that `.model` can name. */
  readonly models?: ReadonlyMap<string, Model>;
  readonly maxRetries: number;
  readonly defaultOutputFormat: OutputFormat;
  readonly titles: Titles;
  readonly prompts?: Registry;
  readonly templates?: Templates;
  readonly limits: Limits;
  readonly hooks: readonly Hooks[];
}

/** All that a request is rendered from. */
export interface Draft {
  readonly settings: Settings;
  readonly layers: Layers;
}
