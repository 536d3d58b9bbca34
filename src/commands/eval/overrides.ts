// Changes how a loaded prompt is asked, without touching its file.
import { applyAll } from "../../agent/write-slot.js";
import { fail } from "../../core/errors.js";
import type { Scalar } from "../../core/json.js";
import { withRootKeys } from "../../output/shape/output.js";
import { looseName } from "../../output/shape/shape.js";
import type { Draft } from "../../render/draft.js";
import { Resolver } from "../../render/resolver.js";
import type { Assignment } from "../../slots/layer.js";
import { data } from "../../value/value.js";

/** `null` removes an option, and `undefined` leaves it. The file may spell one otherwise, as `max_tokens`. */
export function withOptions(
  draft: Draft,
  options: Readonly<Record<string, Scalar | undefined>>,
): Draft {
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
  return { ...draft, layers: applyAll(draft, assignments) };
}

/** Sets keys such as `$native` on the output, in the scope that it has. */
export function withOutputKeys(draft: Draft, keys: Readonly<Record<string, Scalar>>): Draft {
  const scope = draft.layers.execution.has("output") ? "execution" : "agent";
  const output =
    draft.layers[scope].get("output")?.value ??
    fail(
      "native-unsupported",
      "The prompt has no output for the server to enforce.",
      "Add one, or leave out --native.",
    );
  const value = withRootKeys(output, keys);
  return { ...draft, layers: applyAll(draft, [{ scope, name: "output", path: [], value }]) };
}
