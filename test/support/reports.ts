// A prompt in two versions, and a model that gives each the replies that a test names.
import { repository, slotwise } from "./command.js";
import { writeFiles } from "./helpers.js";

export interface ScriptedCase {
  id?: string;
  input: string;
  expect: unknown;
  /** The replies to the committed prompt and to the changed one. `null` is a failure of the model. */
  before?: unknown;
  now: unknown;
}

const MODEL = `import { readFileSync } from "node:fs";
const cases = JSON.parse(readFileSync("replies.json", "utf8"));
export default {
  async *stream({ messages }) {
    const text = messages.map(({ content }) => content).join("\\n");
    const { before, now } = cases[text.match(/number (\\d+)/)[1]];
    const reply = text.includes("Sort each") || before === undefined ? now : before;
    if (reply === null) throw new Error("The model is down.");
    yield { type: "text", text: typeof reply === "string" ? reply : JSON.stringify(reply) };
    yield { type: "finish", finishReason: "stop", usage: { inputTokens: 100, outputTokens: 10 } };
  },
};`;

export const OUTPUT = { desk: { $type: "Literal[sport, news]", $ensure: true }, note: "str" };

/** Runs `slotwise eval` with these further arguments. */
export function evaluation(cases: ScriptedCase[], output: unknown = OUTPUT) {
  const promptWith = (word: string) =>
    JSON.stringify({
      $role: "You are an editor.",
      instruct: `Sort ${word} story, number \${n}.`,
      output,
    });
  const rows = cases.map(({ id, input, expect }, n) =>
    JSON.stringify({ id, input, args: { n }, expect }),
  );
  const cwd = repository({ "p.yaml": promptWith("the") });
  writeFiles(cwd, {
    "p.yaml": promptWith("each"),
    "cases.jsonl": rows.join("\n"),
    "replies.json": JSON.stringify(cases),
    "model.mjs": MODEL,
  });
  return (more = "") =>
    slotwise(
      cwd,
      `eval p.yaml --cases cases.jsonl --model-file model.mjs --no-cache ${more}`.trim(),
    );
}

const [RIGHT, WRONG] = [{ desk: "sport" }, { desk: "news" }];

/** So many cases that got better, got worse, and pass in both versions. */
export function casesWith(counts: {
  better?: number;
  worse?: number;
  same?: number;
}): ScriptedCase[] {
  const replies = { better: [WRONG, RIGHT], worse: [RIGHT, WRONG], same: [RIGHT, RIGHT] };
  return Object.entries(counts).flatMap(([kind, length]) => {
    const [before, now] = replies[kind as keyof typeof replies];
    return Array.from({ length }, (_, n) => ({
      id: `${kind}-${n}`,
      input: `Story ${n}.`,
      expect: RIGHT,
      before,
      now,
    }));
  });
}
