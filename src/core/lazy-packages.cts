// CommonJS, because `require` is the one way to load a package late and synchronously that both Node and bundlers follow.

export const loadAjv = (): typeof import("ajv") => require("ajv");
export const loadAjv2020 = (): typeof import("ajv/dist/2020.js") => require("ajv/dist/2020.js");
export const loadAjvFormats = (): typeof import("ajv-formats") => require("ajv-formats");
export const loadYaml = (): typeof import("yaml") => require("yaml");
export const loadMomoa = (): typeof import("@humanwhocodes/momoa") => require("@humanwhocodes/momoa");
export const loadExtensionTypes = (): typeof import("mrmime") => require("mrmime");
export const loadSignatureTypes = (): typeof import("magic-bytes.js") => require("magic-bytes.js");
