export { findPointerTarget as targetOf } from "../output/schema/refs.js";
export { allSubschemas } from "../output/schema/subschemas.js";
