// Explains a request line by line: the slot, scope, file and line that each came from.
import { withoutUndefined } from "../core/json.js";
import type { Role } from "../core/messages.js";
import type { Trimmed } from "../core/model.js";
import { locate, type Origin, type Scope } from "../core/source.js";
import type { Layers } from "../slots/layer.js";
import { describeTests } from "../value/conditions.js";
import { joinLines, type Line } from "../value/lines.js";
import { TokenCounter } from "./budget/token-counter.js";
import type { Decision } from "./conditions.js";
import type { Draft } from "./draft.js";
import { joinsEarlier, piecesOf, separatorAfter, visibleHeading } from "./messages.js";
import type { ComposedMessage, Turn } from "./plan.js";
import { describeExtras, describeSettings, firstText } from "./prompt-text.js";
import { type Rendering, renderRequest } from "./request.js";

/**
 * One rendered line, and where it came from. `file` and `line` are absent for what was set in code.
 */
export interface ExplainedLine {
  readonly text: string;
  readonly scope: Scope;
  readonly file?: string;
  readonly line?: number;
}

/** What one slot adds to the request. */
export interface ExplainedSection {
  readonly slot: string;
  /**
   * Its message's index in `getMessages()`, and role. Both are absent for tools, the response
   * format and options.
   */
  readonly message?: number;
  readonly role?: Role;
  readonly tokens: number;
  readonly lines: ExplainedLine[];
}

/** A condition that the request reached. `file` and `line` are absent for one set in code. */
export interface ExplainedCondition {
  /** What it tests, such as `city` or `mode is "thorough"`. */
  readonly condition: string;
  /** The branch that was taken. With `none`, that branch has no value, and nothing is sent. */
  readonly branch: "then" | "else" | "none";
  readonly isTrue: boolean;
  readonly file?: string;
  readonly line?: number;
}

/** A request, line by line. */
export interface Explanation {
  readonly sections: ExplainedSection[];
  /** The tokens of the text, without media or the provider's own framing. */
  readonly tokens: number;
  /**
   * Whether the counts are estimates, as they are without a `countTokens` here or in the budget.
   */
  readonly estimated: boolean;
  /** What the budget took out. */
  readonly trimmed: Trimmed[];
  /** Each condition that was reached, and the branch that it took. */
  readonly conditions: ExplainedCondition[];
}

/** A section's lines, before they are placed and counted. */
interface Block {
  readonly slot: string;
  readonly lines: readonly Line[];
  readonly isCounted: boolean;
  readonly scope?: Scope;
  readonly origin?: Origin;
  /** The index and role of its message, if it is in one. */
  readonly message?: number;
  readonly role?: Role;
}

const plainLines = (texts: readonly string[]): Line[] =>
  texts.flatMap((text) => (text === "" ? [] : text.split("\n").map((line) => ({ text: line }))));

function composedBlocks({ message, sections }: ComposedMessage): Block[] {
  const blocks = sections.map((section): Block => {
    const { slot, body, scope } = section;
    // A section's closing line break is the blank line before the next one.
    const endsInBlank = section !== sections.at(-1) && separatorAfter(body.text) === "\n";
    const lines = endsInBlank ? body.lines().slice(0, -1) : body.lines();
    const heading = visibleHeading(section, sections);
    return {
      slot,
      scope,
      isCounted: true,
      lines: heading === undefined ? lines : [{ text: heading }, ...lines],
    };
  });
  return [
    ...blocks,
    { slot: "attachment", lines: plainLines(describeExtras(message)), isCounted: false },
  ];
}

function turnBlock({ slot, message, body, origin }: Turn): Block {
  const lead = body?.lines() ?? plainLines([firstText(message)]);
  return {
    slot,
    origin,
    isCounted: true,
    lines: [...lead, ...plainLines(describeExtras(message))],
  };
}

/**
 * Finds each line's scope and place. A line with no place of its own has that of its slot's key.
 */
function locateLines({ slot, lines, scope, origin }: Block, layers: Layers): ExplainedLine[] {
  const isAgentsOnly = layers.agent.has(slot) && !layers.execution.has(slot);
  const slotScope = scope ?? (isAgentsOnly ? "agent" : "execution");
  const keyOrigin = layers[slotScope].get(slot)?.origin;
  return lines.map((line) => {
    const own = line.origin ?? origin ?? keyOrigin;
    const lineScope = own?.scope ?? slotScope;
    const fallback = lineScope === slotScope ? keyOrigin : undefined;
    const at = locate(own?.span ? own : fallback);
    return withoutUndefined({ text: line.text, scope: lineScope, file: at?.file, line: at?.line });
  });
}

/** All blocks of the request that have lines, in order. */
function blocksOf({ request, plan }: Rendering): Block[] {
  const blocks: Block[] = [];
  const pieces = piecesOf(plan);
  let message = -1;
  for (const [index, piece] of pieces.entries()) {
    if (!joinsEarlier(piece, pieces[index - 1])) message++;
    const own = "sections" in piece ? composedBlocks(piece) : [turnBlock(piece)];
    for (const block of own) blocks.push({ ...block, message, role: piece.message.role });
  }
  for (const { slot, text } of describeSettings(request))
    blocks.push({
      slot,
      lines: plainLines([text]),
      isCounted: slot === "tools" || slot === "output",
    });
  return blocks.filter(({ lines }) => lines.length > 0);
}

function tokensIn({ isCounted, lines }: Block, counter: TokenCounter): number {
  return isCounted ? counter.count(joinLines(lines)) : 0;
}

/** The total that `explain` gives, without the work of placing each line. */
export function countRenderedTokens(rendering: Rendering, counter: TokenCounter): number {
  return blocksOf(rendering).reduce((sum, block) => sum + tokensIn(block, counter), 0);
}

function branchTaken({ node, isTrue }: Decision): ExplainedCondition["branch"] {
  if (isTrue) return node.whenTrue ? "then" : "none";
  return node.whenFalse ? "else" : "none";
}

function explainDecision(decision: Decision): ExplainedCondition {
  const { node, isTrue } = decision;
  const at = locate(node.origin);
  return withoutUndefined({
    condition: describeTests(node.tests),
    isTrue,
    branch: branchTaken(decision),
    file: at?.file,
    line: at?.line,
  });
}

/** Renders a draft and explains it. `countTokens` wins over the budget's tokenizer. */
export function explain(draft: Draft, countTokens?: (text: string) => number): Explanation {
  const rendering = renderRequest(draft);
  const budgetCounter = countTokens ? undefined : rendering.budget?.counter;
  const counter = budgetCounter ?? new TokenCounter(countTokens);
  const sections = blocksOf(rendering).map((block): ExplainedSection => {
    const lines = locateLines(block, draft.layers);
    return withoutUndefined({
      slot: block.slot,
      message: block.message,
      role: block.role,
      tokens: tokensIn(block, counter),
      lines,
    });
  });
  const tokens = sections.reduce((sum, section) => sum + section.tokens, 0);
  const { trimmed, resolver } = rendering;
  const conditions = Array.from(resolver.conditions.decisions.values(), explainDecision);
  return { sections, tokens, estimated: counter.isEstimate, trimmed, conditions };
}
