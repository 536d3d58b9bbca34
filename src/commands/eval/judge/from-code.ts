// The judge of `evaluate()`: its model, prompt and labels, from the options.
import { fail } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import type { Model } from "../../../core/model.js";
import { localDisk } from "../../../loader/disk/local-disk.js";
import { withModel } from "../../../render/chosen-model.js";
import type { Draft } from "../../../render/draft.js";
import type { Label } from "../types.js";
import { labelsFromCode, readLabels } from "./labels.js";
import type { JudgeSource } from "./prepare.js";
import { checkJudgePrompt, shippedJudgePrompt } from "./prompt.js";

interface CodeJudgeOptions {
  readonly judge?: Model;
  readonly judgePrompt?: Draft;
  readonly labels?: string | readonly Label[];
}

/** `tested` is the prompt that is being evaluated. */
export function codeJudge(tested: Draft, options: CodeJudgeOptions): JudgeSource {
  const { judge, judgePrompt, labels = [] } = options;
  if (judge !== undefined && typeof judge?.stream !== "function")
    fail(
      "invalid-value",
      `judge is ${excerpt(judge)}.`,
      "Pass a model, such as openaiCompatible({ baseURL, model }).",
    );
  if (typeof labels !== "string" && !Array.isArray(labels))
    fail(
      "invalid-value",
      `labels is ${excerpt(labels)}.`,
      "Pass the path of a file, or a list of { v: 1, criterion, input, value, pass }.",
    );
  return {
    readLabels: (report) =>
      typeof labels === "string"
        ? readLabels(labels, { draft: tested, disk: localDisk }, report)
        : labelsFromCode(labels, tested, report),

    async open(criterion) {
      if (!judge)
        fail(
          "missing-model",
          `The criterion ${excerpt(criterion)} needs a judge, and none is given.`,
          "Pass a model, as in evaluate(prompt, cases, { judge: model }).",
        );
      if (judgePrompt) checkJudgePrompt(judgePrompt, "judgePrompt");
      return {
        draft: withModel(judgePrompt ?? shippedJudgePrompt(), judge),
        model: judge.id,
        isModelUnderTest: judge === tested.settings.model,
      };
    },
  };
}
