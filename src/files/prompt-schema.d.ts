// The build compiles schemas/prompt.schema.json to prompt-schema.js, so that loading a file needs neither ajv's compiler nor eval.
import type { ValidateFunction } from "ajv";

declare const validate: ValidateFunction;
export default validate;
