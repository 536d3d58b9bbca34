// Worked examples that the output would refuse, and that so teach the model a reply which fails.
import { contractOf } from "../../render/output.js";
import type { Resolver } from "../../render/resolver.js";
import { writeReply } from "../../reply/write-reply.js";
import { child, itemsOf, toJson } from "../../value/value.js";
import { placeholdersIn } from "../placeholders.js";
import { type Problem, problemAt } from "../problems.js";

export function mismatchedExamples(resolver: Resolver): Problem[] {
  const examples = resolver.slot("examples");
  if (!examples || !resolver.slot("output")) return [];
  const contract = contractOf(resolver);
  return itemsOf(child(examples, "$turns") ?? examples).flatMap((example) => {
    const output = child(example, "input") && child(example, "output");
    if (!output || placeholdersIn(output).some(({ kind }) => kind === "variable")) return [];
    const { problem } = writeReply(toJson(output), contract);
    const message = `This example's output is not a reply that the prompt would accept: ${problem}. Correct it, or the shape.`;
    return problem === undefined ? [] : [problemAt("warning", "example-mismatch", message, output.origin)];
  });
}
