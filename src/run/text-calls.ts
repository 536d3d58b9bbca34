// Finds a tool call that a model wrote as text, as happens where a server has no parser for the
// model's syntax. Such a call is only ever refused, never run, so its arguments are not read.
import type { ToolDefinition } from "../core/model.js";
import { asObject } from "../output/schema/keywords.js";
import { findFieldName, looseName, nodesOf, type Shape } from "../output/shape/shape.js";

/** The offered tool that a word names, if any. */
type FindTool = (word: string | undefined) => ToolDefinition | undefined;

/**
 * The name of an offered tool that `reply` calls in text. `shape` is the output, where it is known.
 */
export function findToolCalledInText(
  reply: string,
  tools: readonly ToolDefinition[],
  shape?: Shape,
): string | undefined {
  if (tools.length === 0) return undefined;
  const byName = new Map(tools.map((tool) => [looseName(tool.name), tool]));
  // Models add a namespace, as in `functions.get_stock`.
  const findTool: FindTool = (word = "") =>
    byName.get(looseName(word.slice(word.lastIndexOf(".") + 1)));
  const text = withoutQuotations(reply.trim());
  const called =
    markedCall(text, findTool) ??
    jsonCall(text, findTool, shape) ??
    functionCall(text, findTool) ??
    elementCall(text, findTool) ??
    actionCall(text, findTool, shape);
  return called?.name;
}

const QUOTATION = /(?<!`)`[^`\n]+`(?!`)|(?<!\w)"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/g;
const QUOTED_WORD = /^"[\w.-]*"$/;

/** Empties strings and inline code, in which a call is only quoted. Keys and names stay. */
function withoutQuotations(reply: string): string {
  return reply.replace(QUOTATION, (quotation) => {
    if (quotation === reply && quotation.startsWith("`")) return quotation.slice(1, -1);
    const isClosed = quotation.length > 1 && quotation.endsWith(quotation.charAt(0));
    return isClosed && !QUOTED_WORD.test(quotation) ? '""' : quotation;
  });
}

const MARKER = new RegExp(
  [
    // <tool_call>, [TOOL_CALLS], <|tool_call_begin|>, <｜tool▁sep｜>, <start_function_call>
    String.raw`[<[][|｜]?(?:\w{1,12}[:_])?(?:tool|function)[ _▁-]?(?:call|use|request|code|sep)[\w▁]{0,20}`,
    String.raw`<function(?==| name=)|<(?:\w{1,12}:|[|｜]\w{1,12}[|｜])?invoke\b|<\|python_tag\|>`,
    String.raw`\bto=(?=functions\.)|\x60{3}tool_(?:code|call)`,
  ].join("|"),
  "i",
);
/** How far after its marker a call names the tool. */
const MARKER_REACH = 200;
/** Two words with only a space between them, which no call has before the tool's name. */
const PROSE = /\p{L} +\p{L}/u;

/** `<tool_call>{"name": "get_stock"`, `[TOOL_CALLS]get_stock[ARGS]` or `<function=get_stock>`. */
function markedCall(text: string, findTool: FindTool): ToolDefinition | undefined {
  for (const afterMarker of text.split(MARKER).slice(1)) {
    const following = afterMarker.slice(0, MARKER_REACH);
    for (const word of following.matchAll(/[\w-]+/g)) {
      const tool = findTool(word[0]);
      if (tool && !PROSE.test(following.slice(0, word.index + 1))) return tool;
    }
  }
  return undefined;
}

const NAME_KEYS = [
  "name",
  "tool",
  "toolname",
  "function",
  "functionname",
  "action",
  "recipientname",
];
const ARGUMENT_KEYS = [
  ...["arguments", "args", "parameters", "params", "input"],
  ...["toolinput", "toolargs", "actioninput"],
];
const BRACE_OR_MEMBER = /[{}]|\b(\w{1,20})["']?\s*:\s*(?:["']([\w.-]{1,100})["'])?/g;

/**
 * Each object's keys, with their values where those are single words. It need not be valid JSON.
 */
function* objectsIn(text: string): Generator<Map<string, string | undefined>> {
  const open: Map<string, string | undefined>[] = [];
  for (const [token, key, word] of text.matchAll(BRACE_OR_MEMBER)) {
    if (key !== undefined) open.at(-1)?.set(looseName(key), word);
    else if (token === "{") open.push(new Map());
    else yield* open.splice(-1);
  }
  yield* open;
}

/**
 * Whether the output has an object with all these fields, so that the model was asked to write
 * them.
 */
function asksFor(shape: Shape | undefined, keys: readonly string[]): boolean {
  const nodes = shape ? [...nodesOf(shape)] : [];
  return nodes.some(
    (node) => node.kind === "object" && keys.every((key) => findFieldName(node, key) !== undefined),
  );
}

/** `{"name": "get_stock", "parameters": {…}}`, at any depth and in either order. */
function jsonCall(
  text: string,
  findTool: FindTool,
  shape: Shape | undefined,
): ToolDefinition | undefined {
  for (const members of objectsIn(text)) {
    const nameKey = NAME_KEYS.find((key) => findTool(members.get(key)));
    const argumentKey = ARGUMENT_KEYS.find((key) => members.has(key));
    if (nameKey === undefined || argumentKey === undefined) continue;
    const isDefinition = argumentKey === "parameters" && members.has("description");
    if (!isDefinition && !asksFor(shape, [nameKey, argumentKey]))
      return findTool(members.get(nameKey));
  }
  return undefined;
}

const CALL = String.raw`([\w.-]{1,100})\([^()]*\)`;
const FUNCTION_CALLS = [
  // The whole reply, perhaps in a code fence: `get_stock("bell")` or
  // `get_stock{"article": "bell"}`.
  new RegExp(String.raw`^(?:\x60{3}\w*\s+)?(?:\[\s*)?${CALL}(?:[\s,;]+${CALL})*[\s;\]\x60]*$`),
  /^([\w.-]{1,100})\s*\{\s*(?:"[\w-]*"\s*:.*)?\}$/s,
  // After a lead-in. A program may end in a call too, so it needs brackets or a named argument.
  new RegExp(String.raw`\[${CALL}(?:,\s*${CALL})*\]$`),
  /\n([\w.-]{1,100})\(\w+ ?=[^()]*\)$/,
];

/** `[get_stock(article="bell")]`, as Llama and Gemma write it. */
function functionCall(text: string, findTool: FindTool): ToolDefinition | undefined {
  return FUNCTION_CALLS.map((pattern) => findTool(pattern.exec(text)?.[1])).find(Boolean);
}

const ELEMENT = /^<([\w-]{1,100})(?:>\s*(?:<|\{\s*")| )([\w-]{1,100})/gm;

/**
 * `<get_stock><article>bell</article>`: an element named after a tool, which opens with an
 * argument.
 */
function elementCall(text: string, findTool: FindTool): ToolDefinition | undefined {
  for (const [, name, argument = ""] of text.matchAll(ELEMENT)) {
    const tool = findTool(name);
    if (tool && Object.hasOwn(asObject(tool.parameters.properties), argument)) return tool;
  }
  return undefined;
}

const ACTION = /^Action: *([\w.-]{1,100})\s+Action Input:/m;

/** ReAct's `Action: get_stock`, with `Action Input:` on the next line. */
function actionCall(
  text: string,
  findTool: FindTool,
  shape: Shape | undefined,
): ToolDefinition | undefined {
  const tool = findTool(ACTION.exec(text)?.[1]);
  return tool && !asksFor(shape, ["Action", "Action Input"]) ? tool : undefined;
}
