// Checks a slot's value and brings it to the form that a layer stores, for setters and prompt files
// alike.
import { type ErrorHandler, fail, tryOrReport, withErrorOrigin } from "../core/errors.js";
import { limitError } from "../core/limits.js";
import { mapBranches } from "../value/conditions.js";
import { requireTemplates } from "../value/markers.js";
import { eachDynamic, isNull, type Value } from "../value/value.js";
import type { SlotContext } from "./definition.js";
import type { SlotKey } from "./names.js";
import { definitionOf, isSetting } from "./table.js";

/** Compiles each template now, so that its mistakes are reported when the slot is set. */
function compileTemplates(
  value: Value,
  { templates, limits }: SlotContext,
  report: ErrorHandler,
): void {
  eachDynamic(value, (leaf) => {
    if (leaf.kind === "template")
      tryOrReport(report, () =>
        withErrorOrigin(leaf.origin, () =>
          requireTemplates(templates).compile(leaf.source, limits),
        ),
      );
  });
}

/** Returns the value to store. Mistakes in single items go to `report`, and others are thrown. */
export function checkValue(
  { name, path }: SlotKey,
  value: Value,
  context: SlotContext,
  report: ErrorHandler,
): Value {
  if (path.length > context.limits.nesting)
    throw limitError("nesting", context.limits, `A dotted key of ${name}`);
  if (value.dynamic) compileTemplates(value, context, report);
  const { isText, hasEntries, isReadAtOnce, check } = definitionOf(name);
  if (path.length > 0 && !isText && !hasEntries) {
    const problem = `"${name}" has no entries that a dotted key could set.`;
    fail("invalid-value", problem, `Set "${name}" as a whole.`, value.origin);
  }
  // A value that is one placeholder, such as `options: ${options}`, is checked once it is filled.
  const isFilledLater = (branch: Value): boolean =>
    branch.kind === "text" && branch.whole && !isReadAtOnce;
  if (!check || path.length > 0) return value;
  if (value.kind === "conditional" && isSetting(name))
    fail("invalid-value", `${name} cannot be a condition.`, "Give its value.", value.origin);
  return mapBranches(value, (branch) => {
    if (isNull(branch) || isFilledLater(branch)) return branch;
    return withErrorOrigin(branch.origin, () => check(branch, context, report));
  });
}
