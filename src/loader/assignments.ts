// The last steps of any load, and the whole of loading a built prompt, which needs no disk and no parser.
import { withRootKeys } from "../output/shape/output.js";
import { FILE_NAME_SLOT } from "../slots/definitions/meta.js";
import type { Assignment } from "../slots/layer.js";
import { data, isNull } from "../value/value.js";
import { type BuiltPrompt, documentsOf } from "./built.js";
import { type LoadSettings, SlotReader } from "./loader.js";

/** A built prompt's files are read in order, as its parents would have been. */
export function loadBuilt(
  built: BuiltPrompt<unknown, unknown, string>,
  settings: LoadSettings,
): readonly Assignment[] {
  const loader = new SlotReader(settings);
  for (const document of documentsOf(built)) loader.read(document, document.root);
  return assignmentsOf(loader, built.name);
}

export function assignmentsOf(
  { assignments }: SlotReader,
  name: string | undefined,
): readonly Assignment[] {
  const named: Assignment[] = name
    ? [{ scope: "execution", name: FILE_NAME_SLOT, path: [], value: data(name) }]
    : [];
  return [...withEnsureAll(assignments), ...named];
}

/** `$ensure_all_keys` is about the file's own output. Only a file without one leaves it to outputs that come later. */
function withEnsureAll(assignments: readonly Assignment[]): readonly Assignment[] {
  const flag = assignments.findLast(({ name }) => name === "ensure_all_keys")?.value;
  const isOutput = ({ name, path, value }: Assignment): boolean =>
    name === "output" && path.length === 0 && !isNull(value);
  if (flag?.kind !== "data" || !assignments.some(isOutput)) return assignments;
  const keys = flag.value === true ? { $ensure_all_keys: true } : {};
  return assignments
    .filter(({ name }) => name !== "ensure_all_keys")
    .map((one) => (isOutput(one) ? { ...one, value: withRootKeys(one.value, keys) } : one));
}
