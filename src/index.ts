// `slotwise`: the runtime, with prompt files, the disk and JSON Schema.
import { provideAbilities } from "./agent/provide.js";

export { jsonSchema } from "./output/shape/builders.js";
export * from "./runtime.js";

provideAbilities();
