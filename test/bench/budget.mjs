// Fitting documents and a history into a budget, beside @vscode/prompt-tsx with the same tokenizer.
import { ok } from "node:assert";
import tsx from "@vscode/prompt-tsx";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { createAgent } from "slotwise";
import { compare, report, reportRatio } from "./measure.mjs";

const {
  AssistantMessage,
  OutputMode,
  PromptElement,
  renderPrompt,
  SystemMessage,
  TextChunk,
  UserMessage,
} = tsx;
const { vscpp: element, vscppf: Fragment } = globalThis;

const BUDGET = 8000;
const [RULES, QUESTION] = ["Answer from the documents.", "When does the order ship?"];
const WORDS =
  "the order ships from our warehouse when payment has cleared and a courier collects each parcel".split(
    " ",
  );

/** Text that differs with its seed, of about so many tokens. */
function prose(seed, length) {
  let state = seed + 1;
  const word = () => {
    state = (state * 48271) % 2147483647;
    return WORDS[state % WORDS.length];
  };
  return `${Array.from({ length }, word).join(" ")}.`;
}

function material(scale = 1) {
  return {
    documents: Array.from({ length: 200 * scale }, (_, index) =>
      prose(index, 100 + ((index * 37) % 100)),
    ),
    history: Array.from({ length: 100 * scale }, (_, index) => ({
      role: index % 2 ? "assistant" : "user",
      content: prose(index + 1e6, 40 + ((index * 13) % 60)),
    })),
  };
}

function ours({ documents, history }, contextTokens = BUDGET) {
  return createAgent()
    .system(RULES)
    .chatHistory(history)
    .info({ documents })
    .input(QUESTION)
    .budget({ contextTokens, trim: ["memory", "info.documents"], countTokens })
    .getMessages();
}

class Rag extends PromptElement {
  render() {
    const { documents, history } = this.props;
    const turn = ({ role, content }, index) =>
      element(role === "user" ? UserMessage : AssistantMessage, { priority: index }, content);
    const chunk = (text, index) => element(TextChunk, { priority: 1e6 - index }, `${text}\n`);
    return element(
      Fragment,
      null,
      element(SystemMessage, { priority: 2e6 }, RULES),
      ...history.map(turn),
      element(
        UserMessage,
        { priority: 2e6 },
        ...documents.map(chunk),
        element(TextChunk, { priority: 2e6 }, QUESTION),
      ),
    );
  }
}

const tokenizer = {
  mode: OutputMode.OpenAI,
  tokenLength: (part) => countTokens(part.text),
  countMessageTokens: ({ content }) => 4 + countTokens(content),
};

const theirs = async (props) =>
  (await renderPrompt(Rag, props, { modelMaxPromptTokens: BUDGET }, tokenizer)).messages;

function filled(messages) {
  const tokens = messages.reduce((sum, message) => sum + tokenizer.countMessageTokens(message), 0);
  ok(tokens <= BUDGET && messages.at(-1).content.includes(QUESTION));
  return (100 * tokens) / BUDGET;
}

export async function budget() {
  const usual = material();
  const withOneOf = (tokens) => ({
    ...usual,
    documents: usual.documents.with(15, prose(7, tokens)),
  });
  const cases = { "": usual, ", one of 6,000 tokens": withOneOf(6000) };
  for (const [name, props] of Object.entries(cases)) {
    const timing = await compare(
      () => ours(props),
      () => theirs(props),
    );
    reportRatio(`fit 200 documents${name}, to prompt-tsx`, timing, 1);
    const unused = 100 - filled(ours(props));
    report(
      `% of the budget unused${name}`,
      unused,
      3,
      `prompt-tsx: ${(100 - filled(await theirs(props))).toFixed(1)}`,
    );
  }
  const tenfold = material(10);
  for (const contextTokens of [BUDGET, 10 * BUDGET]) {
    const timing = await compare(
      () => ours(tenfold, contextTokens),
      () => ours(usual),
    );
    reportRatio(`fit ten times the items into ${contextTokens} tokens`, timing, 15);
  }
}
