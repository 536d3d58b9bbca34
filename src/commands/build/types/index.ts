// The `types` command: generates the TypeScript types of each prompt's result and arguments.

import { type Arguments, argumentsOf } from "../../../project/arguments.js";
import type { Project } from "../../../project/project.js";
import { outputPlan } from "../../../render/output.js";
import { Resolver } from "../../../render/resolver.js";

import { type GeneratedModule, generateModule, type PromptToDeclare } from "./module.js";
import { argumentsType, docComment, resultDeclarations } from "./typescript.js";

export interface PromptTypes {
  readonly resultType: string;
  readonly argsType: string;
  readonly args: Arguments;
  readonly declarations: string[];
}

export function typesOf({ found, prompt, name, claim }: PromptToDeclare): PromptTypes {
  const shape = outputPlan(new Resolver(prompt.draft))?.shape ?? { kind: "string" };
  const resultType = claim(`${name}Result`);
  const ofResult = resultDeclarations(resultType, shape, `The result of ${found.name}.`, claim);
  const argsType = claim(`${name}Args`);
  const args = argumentsOf(prompt);
  const comment = docComment(`The arguments of ${found.name}.`);
  const ofArgs = `${comment}export type ${argsType} = ${argumentsType(args)};`;
  return { resultType, argsType, args, declarations: [...ofResult, ofArgs] };
}

/** Generates a module of types for the prompts that the paths name. Nothing is written. */
export function generateTypes(project: Project, paths: readonly string[]): GeneratedModule {
  const declare = (subject: PromptToDeclare): string[] => typesOf(subject).declarations;
  return generateModule(project, paths, { command: "types", imports: [], declare });
}
