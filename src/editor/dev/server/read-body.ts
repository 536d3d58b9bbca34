// Reads the JSON body of a request, and checks it against its route.
import { Ajv, type SchemaObject } from "ajv";
import type { HonoRequest } from "hono";
import { HTTPException } from "hono/http-exception";
import { tryParseJson } from "../../../core/json.js";
import type { Routes, RunRequest } from "../api.js";

export type Bodies = { [Name in keyof Routes]: Routes[Name]["request"] } & { run: RunRequest };

const TEXT = { type: "string" };
const NAME = { type: "string", pattern: "^[^\\0]*$" };
const ARGS = { type: "object", propertyNames: { pattern: "^[^=]+$" }, additionalProperties: TEXT };
const VALUES = { sample: TEXT, input: TEXT, args: ARGS };

function aboutPrompt(properties: object = {}, ...required: string[]): SchemaObject {
  return {
    type: "object",
    properties: { file: NAME, key: NAME, ...properties },
    required: ["file", ...required],
  };
}

const SCHEMAS: Record<keyof Bodies, SchemaObject> = {
  project: { type: "object" },
  prompt: aboutPrompt(VALUES),
  run: aboutPrompt({ ...VALUES, model: NAME }),
  "save-case": aboutPrompt({ ...VALUES, expect: true }),
  changes: { type: "object", properties: { ref: NAME }, required: ["ref"] },
  eval: aboutPrompt(),
  "start-eval": aboutPrompt({
    model: NAME,
    judge: NAME,
    against: NAME,
    limit: { type: "integer", minimum: 1 },
  }),
  "stop-eval": aboutPrompt(),
  label: aboutPrompt({ id: TEXT, pass: { type: "boolean" } }, "id", "pass"),
};

const ajv = new Ajv();

export async function readBody<Name extends keyof Bodies>(
  name: Name,
  request: HonoRequest,
): Promise<Bodies[Name]> {
  const body = tryParseJson(await request.text());
  if (ajv.validate(SCHEMAS[name], body)) return body as Bodies[Name];
  const problem = ajv.errorsText(ajv.errors, { dataVar: "body" });
  throw new HTTPException(400, { message: `The request is not valid: ${problem}.` });
}
