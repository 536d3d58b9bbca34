// The library names options, and only the command line names flags.
import { expect, test } from "vitest";
import { withFlags } from "../../src/cli/shared/flags.js";

test.each([
  ["Raise `maxCalls`.", "Raise --max-calls."],
  ["Use `promptKeyPath: a.b` to choose one.", "Use --key a.b to choose one."],
  [
    "Give `out` another file, or add `allowMixed`.",
    "Give --out another file, or add --allow-mixed.",
  ],
  ['"the `root` cause" is outside `root`.', '"the `root` cause" is outside --root.'],
  ["`constructor` and `other: x` are no options.", "`constructor` and `other: x` are no options."],
])("%s", (message, shown) => {
  expect(withFlags(message)).toBe(shown);
});
