// Worked examples that the output would refuse, and that so teach the model a reply which fails.

import { issueText } from "../../output/parse/parser.js";
import { hasQuotes, inventedQuotes } from "../../output/shape/quotes.js";
import { type Diagnostic, diagnosticAt } from "../../project/diagnostics.js";
import { placeholdersIn } from "../../project/placeholders.js";
import { withValues } from "../../project/project.js";
import { halvesOf, replyFor } from "../../render/examples.js";
import { outputPlan } from "../../render/output.js";
import { quotableTexts } from "../../render/quotable.js";
import { Resolver } from "../../render/resolver.js";
import { sendsTurns } from "../../slots/layer.js";
import { itemsOf, toJson, type Value } from "../../value/value.js";

export function mismatchedExamples(resolver: Resolver): Diagnostic[] {
  const examples = itemsOf(resolver.slot("examples"));
  const plan = examples.length > 0 ? outputPlan(resolver) : undefined;
  const asTurns = sendsTurns(resolver.layers);
  // Without an output, examples are data like any other.
  if (!plan && !asTurns) return [];

  /** An example may quote its own input, and the prompt's info. */
  function inventedQuote(example: Value, output: Value): string | undefined {
    if (!plan || !hasQuotes(plan.shape)) return undefined;
    const own = new Resolver(withValues(resolver, { input: halvesOf(example)?.input }));
    const [finding] = inventedQuotes(plan.shape, toJson(output), quotableTexts(own));
    return finding && issueText(finding);
  }

  return examples.flatMap((example) => {
    const mismatch = (message: string, { origin } = example): Diagnostic[] => [
      diagnosticAt("warning", "example-mismatch", message, origin),
    ];
    const output = halvesOf(example)?.output;
    const isOpen = placeholdersIn(output ?? example).some(({ kind }) => kind === "variable");
    if (isOpen) return [];
    if (!output)
      return asTurns
        ? mismatch(
            "This example is sent as data and not as turns. Give it an input, an output and no other key.",
          )
        : [];
    const problem =
      replyFor(output, plan, resolver.settings).problem ?? inventedQuote(example, output);
    if (problem === undefined) return [];
    return mismatch(
      `This example's output is not a reply that the prompt would accept: ${problem}. Correct it, or the shape.`,
      output,
    );
  });
}
