// Changes how a loaded prompt is sent, without touching its file.
import { applyAssignments } from "../../agent/write-slot.js";
import { fail } from "../../core/errors.js";
import type { Scalar } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { withRootKeys } from "../../output/shape/output.js";
import { looseName } from "../../output/shape/shape.js";
import { withModel } from "../../render/chosen-model.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import type { Assignment } from "../../slots/layer.js";
import { data } from "../../value/value.js";
import type { Connection } from "./connect.js";

/** Settings that replace the prompt file's own. */
export interface Overrides {
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly maxRetries?: number;
  /** Whether the server is to enforce the output's schema. */
  readonly native?: boolean;
}

/** The draft as it is sent: to `model`, and with the overrides in place of the file's settings. */
export function withOverrides(
  draft: Draft,
  model: Model,
  overrides: Overrides,
  connection?: Connection,
): Draft {
  const { temperature, maxTokens, native } = overrides;
  const maxRetries = overrides.maxRetries ?? draft.settings.maxRetries;
  const changed = withOptions(draft, {
    temperature,
    maxTokens,
    model: connection?.replacesModelOption ? null : undefined,
  });
  const { layers } = native ? withOutputKeys(changed, { $format: "json", $native: true }) : changed;
  return withModel({ layers, settings: { ...draft.settings, maxRetries } }, model);
}

/**
 * `null` removes an option, and `undefined` leaves it as it is. The file may spell the name
 * differently, as in `max_tokens`.
 */
function withOptions(draft: Draft, options: Readonly<Record<string, Scalar | undefined>>): Draft {
  const given = Object.entries(options).filter(
    (pair): pair is [string, Scalar] => pair[1] !== undefined,
  );
  if (given.length === 0) return draft;
  const own = new Resolver(draft).slot("options");
  const ownNames = own?.kind === "dict" ? [...own.entries.keys()] : [];
  const assignments = given.flatMap(([name, value]) => {
    const spellings = ownNames.filter((one) => looseName(one) === looseName(name));
    const names = spellings.length > 0 || value === null ? spellings : [name];
    return names.map(
      (one): Assignment => ({
        scope: "execution",
        name: "options",
        path: [one],
        value: data(value),
      }),
    );
  });
  return { ...draft, layers: applyAssignments(draft, assignments) };
}

/** Sets keys such as `$native` on the output, in the scope that it has. */
function withOutputKeys(draft: Draft, keys: Readonly<Record<string, Scalar>>): Draft {
  const scope = draft.layers.execution.has("output") ? "execution" : "agent";
  const output =
    draft.layers[scope].get("output")?.value ??
    fail(
      "native-unsupported",
      "The prompt has no output for the server to enforce.",
      "Add one, or leave out `native`.",
    );
  const value = withRootKeys(output, keys);
  return {
    ...draft,
    layers: applyAssignments(draft, [{ scope, name: "output", path: [], value }]),
  };
}
