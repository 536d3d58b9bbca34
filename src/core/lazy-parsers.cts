// The packages that read prompt files and compile JSON Schemas. Like those in `lazy-packages.cts`,
// they are loaded on first use.

export const loadAjv = (): typeof import("ajv") => require("ajv");
export const loadAjv2020 = (): typeof import("ajv/dist/2020.js") => require("ajv/dist/2020.js");
export const loadAjvFormats = (): typeof import("ajv-formats") => require("ajv-formats");
export const loadYaml = (): typeof import("yaml") => require("yaml");
export const loadMomoa = (): typeof import("@humanwhocodes/momoa") =>
  require("@humanwhocodes/momoa");
/** The build compiles this from prompt.schema.json, so that loading a file needs no `eval`. */
export const loadPromptValidator = (): import("ajv").ValidateFunction =>
  require("./prompt-validator.cjs");
