// Finds the examples that the output would refuse, since they teach the model a reply that fails.

import { formatIssue } from "../../output/parse/parser.js";
import { findInventedQuotes, hasQuotes } from "../../output/shape/quotes.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { placeholdersIn } from "../../project/placeholders.js";
import { withValues } from "../../project/project.js";
import { splitExample, writeExampleReply } from "../../render/examples.js";
import { outputPlan } from "../../render/output.js";
import { quotableTexts } from "../../render/quotable.js";
import { Resolver } from "../../render/resolver.js";
import { sendsExamplesAsTurns } from "../../slots/layer.js";
import { itemsOf, toJson, type Value } from "../../value/value.js";

const NOT_TURNS =
  "This example is sent as data and not as turns. Give it an input, an output and no other key.";

function mismatch(message: string, { origin }: Value): Diagnostic[] {
  return [diagnosticAt("warning", "example-mismatch", message, origin)];
}

export function checkExamples(resolver: Resolver): Diagnostic[] {
  const examples = itemsOf(resolver.slot("examples"));
  const plan = examples.length > 0 ? outputPlan(resolver) : undefined;
  const asTurns = sendsExamplesAsTurns(resolver.layers);
  // Without an output, examples are data like any other.
  if (!plan && !asTurns) return [];

  /** An example may quote its own input, and the prompt's info. */
  function inventedQuote(example: Value, output: Value): string | undefined {
    if (!plan || !hasQuotes(plan.shape)) return undefined;
    const own = new Resolver(withValues(resolver, { input: splitExample(example)?.input }));
    const [issue] = findInventedQuotes(plan.shape, toJson(output), quotableTexts(own));
    return issue && formatIssue(issue);
  }

  return examples.flatMap((example) => {
    const output = splitExample(example)?.output;
    // An output with an unfilled placeholder cannot be judged yet.
    if (placeholdersIn(output ?? example).some(({ kind }) => kind === "variable")) return [];
    if (!output) return asTurns ? mismatch(NOT_TURNS, example) : [];
    const problem =
      writeExampleReply(output, plan, resolver.settings).problem ?? inventedQuote(example, output);
    if (problem === undefined) return [];
    const message =
      `This example's output is not a reply that the prompt would accept: ${problem}. ` +
      "Correct it, or the shape.";
    return mismatch(message, output);
  });
}
