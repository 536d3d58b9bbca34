// `slotwise/nunjucks`: Nunjucks templates.
import { fail } from "../../core/errors.js";
import { localDisk } from "../../loader/disk/local-disk.js";
import type { Templates } from "../../value/markers.js";
import { NunjucksEngine } from "./engine.js";

/**
 * Turns on `template()` and `$template`. Template files and their includes stay inside `root`.
 * A template is code: a user's text belongs only in its variables.
 */
export function nunjucksTemplates(options: { readonly root?: string | URL } = {}): Templates {
  if (typeof options !== "object")
    fail(
      "invalid-value",
      "nunjucksTemplates() takes an object.",
      'Write nunjucksTemplates({ root: "prompts" }).',
    );
  return new NunjucksEngine(
    options.root === undefined ? undefined : localDisk.resolve(options.root),
    localDisk,
  );
}
