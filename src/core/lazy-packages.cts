// CommonJS, because `require` is the one way to load a package late and synchronously that both Node and bundlers follow.
// A bundler takes in all that one such file requires, so what `slotwise/runtime` can do without is in `lazy-parsers.cts`.

export const loadYamlScalars = (): { CST: Pick<typeof import("yaml").CST, "resolveAsScalar"> } =>
  require("yaml");
export const loadExtensionTypes = (): typeof import("mrmime") => require("mrmime");
export const loadSignatureTypes = (): typeof import("magic-bytes.js") => require("magic-bytes.js");
export const loadLevenshtein = (): typeof import("fastest-levenshtein") =>
  require("fastest-levenshtein");
