// The questions that the judge answered in one eval, for a person to label.
import { hashJson } from "../../../commands/eval/cache/reply-store.js";
import { countDecisions, measureAgreement } from "../../../commands/eval/judge/agreement.js";
import type { JudgeAnswer } from "../../../commands/eval/judge/model-judge.js";
import { fail } from "../../../core/errors.js";
import type { JsonObject } from "../../../core/json.js";
import { compareText } from "../../../project/collections.js";
import { toJson, type Value } from "../../../value/value.js";
import { valueToJsonText } from "../../../value/write-json.js";
import type { JudgedValue, Labelling, LabelResult } from "../api.js";
import { savedLabels, saveLabel } from "./save/label.js";
import type { OpenedPrompt } from "./save/target.js";

export class JudgedValues {
  /** By a hash of the question, which is also a value's id on the page. */
  readonly #answers = new Map<string, { readonly question: Value; readonly answer: JudgeAnswer }>();

  add(question: Value, answer: JudgeAnswer): void {
    this.#answers.set(hashJson(valueToJsonText(question)), { question, answer });
  }

  /** Compares the judge's answers with the labels that the prompt has now. */
  labelling(opened: OpenedPrompt): Labelling {
    const labels = new Map(
      savedLabels(opened).map(({ question, pass }) => [hashJson(question), pass]),
    );
    const decisions: { person: boolean; judge: boolean | null }[] = [];
    const unlabelled: JudgedValue[] = [];
    for (const [id, { question, answer }] of this.#answers) {
      const person = labels.get(id);
      if (person !== undefined) decisions.push({ person, judge: answer.pass });
      else if (answer.pass !== null) unlabelled.push(judgedValue(id, question));
    }
    return {
      agreement: measureAgreement(countDecisions(decisions)),
      unlabelled: unlabelled.sort((a, b) => compareText(a.id, b.id)),
    };
  }

  label(opened: OpenedPrompt, id: string, pass: boolean): LabelResult {
    const { question, answer } = this.#answers.get(id) ?? {};
    if (!question || !answer || answer.pass === null)
      fail("invalid-value", "The latest eval did not judge this value.", "Reload the page.");
    const saved = saveLabel(opened, question, pass);
    return { ...saved, judge: answer, labelling: this.labelling(opened) };
  }
}

function judgedValue(id: string, question: Value): JudgedValue {
  const { criterion, value = null, ...context } = toJson(question) as JsonObject;
  return { id, criterion: String(criterion), context, value };
}
