// The packages that read prompt files and compile JSON Schemas, loaded late as in `lazy-packages.cts`.

export const loadAjv = (): typeof import("ajv") => require("ajv");
export const loadAjv2020 = (): typeof import("ajv/dist/2020.js") => require("ajv/dist/2020.js");
export const loadAjvFormats = (): typeof import("ajv-formats") => require("ajv-formats");
export const loadYaml = (): typeof import("yaml") => require("yaml");
export const loadMomoa = (): typeof import("@humanwhocodes/momoa") =>
  require("@humanwhocodes/momoa");
/** The build compiles schemas/prompt.schema.json to this, so that loading a file needs neither ajv's compiler nor eval. */
export const loadPromptValidator = (): import("ajv").ValidateFunction =>
  require("./prompt-validator.cjs");
