// A module with a typed constant for each prompt, which `agent.load()` takes without a disk.
import type { Json } from "../../core/json.js";
import { defaultName } from "../../loader/load.js";
import { printable } from "../../project/printable.js";
import type { Project } from "../../project/project.js";
import { child, stringOf } from "../../value/value.js";
import { resolvedFiles } from "./resolve.js";
import { typesOf } from "./types/index.js";
import { generateModule, type Module, type Subject } from "./types/module.js";
import { docComment, literal } from "./types/typescript.js";

/** Only a type is imported, so the module suits `slotwise` and `slotwise/runtime` alike. */
const IMPORTS = ['import type { BuiltPrompt } from "slotwise/runtime";'];

/** What a constant may not be called, in a module of either kind. */
const RESERVED =
  `arguments await break case catch class const continue debugger default delete do else enum eval export
  exports extends false finally for function if implements import in instanceof interface let module new null package
  private protected public require return static super switch then this throw true try typeof undefined var void while
  with yield`.split(/\s+/);

/** `Triage` gives `triage`, and `FAQReply` gives `faqReply`. */
function constantName(typeName: string): string {
  const name = typeName.replace(/^\p{Lu}+(?!\p{Ll})|^\p{Lu}/u, (capitals) =>
    capitals.toLowerCase(),
  );
  return RESERVED.includes(name) ? `${name}Prompt` : name;
}

const written = (json: Json): string => printable(JSON.stringify(json, undefined, 2));

export function builtModule(project: Project, paths: readonly string[]): Module {
  /** The constant of each parent, by its text, so that one shared by many prompts is written once. */
  const parents = new Map<string, string>();

  function declare(subject: Subject): string[] {
    const { found, prompt, name, claim } = subject;
    const { resultType, argsType, args, declarations } = typesOf(subject);
    const files = resolvedFiles(found, prompt).map(written);
    const own = (files.pop() ?? "").replaceAll("\n", "\n  ");
    for (const text of files) {
      if (parents.has(text)) continue;
      // No prompt's name has an underscore.
      parents.set(text, `parent_${parents.size + 1}`);
      declarations.push(`const ${parents.get(text)} = ${text};`);
    }
    const required = [...args.members]
      .filter(([, { isRequired }]) => isRequired)
      .map(([key]) => literal(key));
    const type = `BuiltPrompt<${resultType}, ${argsType}, ${required.join(" | ") || "never"}>`;
    const about = [stringOf(child(prompt.meta, "description")), `Built from ${found.name}.`].filter(
      Boolean,
    );
    const constant = [
      `${docComment(about.join("\n\n"))}export const ${claim(constantName(name))}: ${type} = {`,
      "  v: 1,",
      `  name: ${literal(defaultName(found.file, found.key))},`,
      `  files: [${[...files.map((text) => parents.get(text)), own].join(", ")}],`,
      "};",
    ];
    return [...declarations, constant.join("\n")];
  }

  return generateModule(project, paths, { command: "build", imports: IMPORTS, declare });
}
