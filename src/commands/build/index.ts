// The `build` command: generates a module with a typed constant for each prompt, which
// `agent.load()` takes without reading a disk.
import type { Json } from "../../core/json.js";
import { defaultName } from "../../loader/load-prompt.js";
import { printable } from "../../project/printable.js";
import type { Project } from "../../project/project.js";
import { child, stringOf } from "../../value/value.js";
import { inlineFiles } from "./inline.js";
import { typesOf } from "./types/index.js";
import { type GeneratedModule, generateModule, type PromptToDeclare } from "./types/module.js";
import { docComment, toLiteral } from "./types/typescript.js";

/** Only a type is imported, so the module suits `slotwise` and `slotwise/runtime` alike. */
const IMPORTS = ['import type { BuiltPrompt } from "slotwise/runtime";'];

/** The names that a constant may not have, in an ES module or in CommonJS. */
const RESERVED = `arguments await break case catch class const continue debugger default delete do
  else enum eval export exports extends false finally for function if implements import in
  instanceof interface let module new null package private protected public require return static
  super switch then this throw true try typeof undefined var void while with yield`.split(/\s+/);

/** `Triage` gives `triage`, and `FAQReply` gives `faqReply`. */
function constantName(typeName: string): string {
  const name = typeName.replace(/^\p{Lu}+(?!\p{Ll})|^\p{Lu}/u, (capitals) =>
    capitals.toLowerCase(),
  );
  return RESERVED.includes(name) ? `${name}Prompt` : name;
}

const toSource = (json: Json): string => printable(JSON.stringify(json, undefined, 2));

/** Generates the module for the prompts that the paths name. Nothing is written. */
export function buildProject(project: Project, paths: readonly string[]): GeneratedModule {
  /** Each parent's constant, by its text, so that a shared parent is written only once. */
  const parents = new Map<string, string>();

  function declare(subject: PromptToDeclare): string[] {
    const { found, prompt, name, claim } = subject;
    const { resultType, argsType, inputType, toolsType, args, declarations } = typesOf(subject);
    const files = inlineFiles(found, prompt).map(toSource);
    const own = (files.pop() ?? "").replaceAll("\n", "\n  ");
    for (const text of files) {
      if (parents.has(text)) continue;
      // No prompt's name has an underscore.
      parents.set(text, `parent_${parents.size + 1}`);
      declarations.push(`const ${parents.get(text)} = ${text};`);
    }
    const required = [...args.members]
      .filter(([, { isRequired }]) => isRequired)
      .map(([key]) => toLiteral(key));
    const parameters = [
      resultType,
      argsType,
      required.join(" | ") || "never",
      inputType ?? "unknown",
      toolsType ?? "object",
    ];
    const type = `BuiltPrompt<${parameters.join(", ")}>`;
    const description = stringOf(child(prompt.meta, "description"));
    const comment = [description, `Built from ${found.name}.`].filter(Boolean).join("\n\n");
    const constant = [
      `${docComment(comment)}export const ${claim(constantName(name))}: ${type} = {`,
      "  v: 2,",
      `  name: ${toLiteral(defaultName(found.file, found.key))},`,
      `  files: [${[...files.map((text) => parents.get(text)), own].join(", ")}],`,
      "};",
    ];
    return [...declarations, constant.join("\n")];
  }

  return generateModule(project, paths, { command: "build", imports: IMPORTS, declare });
}
