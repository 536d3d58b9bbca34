// Loads packages on first use, which makes importing slotwise three times as fast. This file is
// CommonJS because `require` is the only synchronous late load that both Node and bundlers follow.
// A bundler includes all that such a file requires, so the packages that `slotwise/runtime` does
// not need are in `lazy-parsers.cts`.

export const loadYamlScalars = (): { CST: Pick<typeof import("yaml").CST, "resolveAsScalar"> } =>
  require("yaml");
export const loadExtensionTypes = (): typeof import("mrmime") => require("mrmime");
export const loadSignatureTypes = (): typeof import("magic-bytes.js") => require("magic-bytes.js");
