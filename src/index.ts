// `slotwise`: the runtime, with prompt files, the disk and JSON Schema.
import { provideAbilities } from "./agent/provide.js";

export * from "./runtime.js";
export { jsonSchema } from "./shape/builders.js";

provideAbilities();
