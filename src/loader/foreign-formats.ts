// Recognises the prompt files of other tools. If they were loaded as slotwise prompts, their
// settings and test answers would be sent to the model.
import { PromptError } from "../core/errors.js";
import { isRecord, tryParseJson } from "../core/json.js";
import { type Origin, originAt, type Source } from "../core/source.js";

export interface ForeignFormat {
  /** Completes "This is ...". */
  readonly what: string;
  readonly fix: string;
}

export const FOREIGN_EXTENSION = /\.prompty?$/i;

const DOTPROMPT: ForeignFormat = {
  what: "a Dotprompt file",
  fix: "In a YAML prompt file, put its text under prompt:, with {name} for {{name}}, and its config under options:.",
};
const PROMPTY: ForeignFormat = {
  what: "a Prompty file",
  fix: "In a YAML prompt file, list its messages under prompt:, with {name} for {{name}}, and its parameters under options:.",
};
const GITHUB_MODELS: ForeignFormat = {
  what: "a GitHub Models prompt",
  fix: "Rename messages to prompt, with {name} for {{name}}; move modelParameters to options, and testData to .samples.",
};
const FRONT_MATTER: ForeignFormat = {
  what: "a file with front matter, as Dotprompt and Prompty write it",
  fix: "Keep the text in a file without front matter, and the settings under options: in a YAML prompt file.",
};

/** A file has a format if its top level has one of the `keys` and one of the keys in `beside`. */
const KEY_SIGNATURES: readonly (ForeignFormat & {
  readonly keys: readonly string[];
  readonly beside: readonly string[];
})[] = [
  { ...GITHUB_MODELS, keys: ["messages"], beside: ["modelParameters", "testData", "evaluators"] },
  {
    what: "a Semantic Kernel prompt",
    fix: "Put its template under prompt:, with {name} for each variable, and its settings under options:.",
    keys: ["template"],
    beside: ["execution_settings"],
  },
  {
    what: "a LangChain prompt",
    fix: "Put its template under prompt:, where {name} works the same, and its examples under examples:.",
    keys: ["_type", "input_variables", "inputVariables"],
    beside: ["template", "template_path", "example_prompt", "example_prompt_path", "messages"],
  },
  {
    what: "a serialized LangChain object",
    fix: "Put its template or its messages under prompt:, where {name} works the same.",
    keys: ["lc"],
    beside: ["kwargs"],
  },
  {
    what: "a promptfoo configuration",
    fix: "Give each of its prompts a file, and its tests a file of cases.",
    keys: ["prompts"],
    beside: ["providers", "targets", "tests", "defaultTest"],
  },
];

export function formatByKeys(has: (key: string) => boolean): ForeignFormat | undefined {
  return KEY_SIGNATURES.find(({ keys, beside }) => keys.some(has) && beside.some(has));
}

export function foreignError(
  { what, fix }: ForeignFormat,
  origin: Origin | undefined,
): PromptError {
  return new PromptError({
    code: "foreign-file",
    problem: `This is ${what}, which slotwise does not read.`,
    fix,
    origin,
  });
}

/**
 * The first line of front matter in YAML, TOML or JSON. Text that only opens with a horizontal rule
 * and prose does not match.
 */
const SETTING =
  /^ *["']?[\p{L}_$.][\p{L}\p{N}_$.-]*["']? *(?::|=)(?:\s|$)|^\[[\w.]+\]\s*$|^\{\s*(?:"|$)/u;

/** What follows a text's front matter, or `undefined` where it has none. */
export function afterFrontMatter(text: string): string | undefined {
  const [opening, fence] = /^\s*(---|\+\+\+)[ \t]*\n/.exec(text) ?? [];
  if (!opening) return undefined;
  const lines = text.slice(opening.length).split("\n");
  const end = lines.findIndex((line) => line.trimEnd() === fence || line.trimEnd() === "...");
  const first = lines.slice(0, Math.max(end, 0)).find((line) => !/^\s*(?:#|$)/.test(line));
  return first !== undefined && SETTING.test(first) ? lines.slice(end + 1).join("\n") : undefined;
}

/** The format that a file's extension suggests. */
export function formatByExtension(file = ""): ForeignFormat | undefined {
  if (!FOREIGN_EXTENSION.test(file)) return undefined;
  return /y$/i.test(file) ? PROMPTY : DOTPROMPT;
}

export const frontMatterFormat = ({ file }: Source): ForeignFormat =>
  formatByExtension(file) ?? FRONT_MATTER;

const HANDLEBARS = /\{\{~?[#>]?\s*[\p{L}@_]/u;

const formatOfJson = (json: unknown): ForeignFormat | undefined =>
  formatByKeys((key) => isRecord(json) && key in json);

function formatOfText(source: Source, isTemplate: boolean): ForeignFormat | undefined {
  const { file = "", text } = source;
  if (/\.prompt\.ya?ml$/i.test(file) && /^messages:/m.test(text) && /^model:/m.test(text))
    return GITHUB_MODELS;
  // In YAML, "---" only separates documents.
  if (/\.ya?ml$/i.test(file))
    return formatByKeys((key) => text.startsWith(`${key}:`) || text.includes(`\n${key}:`));
  if (/\.json$/i.test(file)) return formatOfJson(tryParseJson(text));
  const named = formatByExtension(file);
  // Dotprompt and Prompty files often have a licence comment above the front matter.
  if (afterFrontMatter(named ? text.replace(/^(?:#.*\n)+/, "") : text) !== undefined)
    return frontMatterFormat(source);
  // Many people give plain text the extension .prompt, and that is read whole.
  const isPlain = named === DOTPROMPT && (isTemplate || !HANDLEBARS.test(text));
  return isPlain ? undefined : named;
}

/** Returns a file that is to be sent as text or run as a template. A foreign format throws. */
export function refuseForeignText(source: Source, use: "text" | "template" = "text"): Source {
  const format = formatOfText(source, use === "template");
  if (format) throw foreignError(format, originAt(source, 0));
  return source;
}
