// The judge of `evaluate()`: its model, prompt and labels, from the options.
import { type ErrorHandler, fail, withErrorOrigin } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import type { Model } from "../../../core/model.js";
import { confine } from "../../../loader/disk/confine.js";
import { localDisk } from "../../../loader/disk/local-disk.js";
import { withModel } from "../../../render/chosen-model.js";
import type { Draft } from "../../../render/draft.js";
import { LABELS_SLOT, type LabelsFile } from "../../../slots/definitions/labels.js";
import { mergedValue } from "../../../slots/layer.js";
import { toJson } from "../../../value/value.js";
import type { Label } from "../types.js";
import { labelsFromCode, type ParsedLabel, readLabels } from "./labels.js";
import type { JudgeSource } from "./prepare.js";
import { checkJudgePrompt, shippedJudgePrompt } from "./prompt.js";

interface CodeJudgeOptions {
  readonly judge?: Model;
  readonly judgePrompt?: Draft;
  readonly labels?: string | readonly Label[];
}

/** `tested` is the prompt that is being evaluated. */
export function codeJudge(tested: Draft, options: CodeJudgeOptions): JudgeSource {
  const { judge, judgePrompt, labels } = options;
  if (judge !== undefined && typeof judge?.stream !== "function")
    fail(
      "invalid-value",
      `judge is ${excerpt(judge)}.`,
      "Pass a model, such as openaiCompatible({ baseURL, model }).",
    );
  if (labels !== undefined && typeof labels !== "string" && !Array.isArray(labels))
    fail(
      "invalid-value",
      `labels is ${excerpt(labels)}.`,
      "Pass the path of a file, or a list of { v: 1, criterion, input, value, pass }.",
    );
  return {
    readLabels(report) {
      if (labels === undefined) return readLoadedLabels(tested, report);
      return typeof labels === "string"
        ? readLabels(labels, { draft: tested, disk: localDisk }, report)
        : labelsFromCode(labels, tested, report);
    },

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

/** Reads the `.labels` of the file that the prompt was loaded from, if it has any. */
function readLoadedLabels(draft: Draft, report: ErrorHandler): ParsedLabel[] {
  const named = mergedValue(draft.layers, LABELS_SLOT);
  if (!named) return [];
  const { path, from, root } = toJson(named) as unknown as LabelsFile;
  const disk = localDisk;
  return withErrorOrigin(named.origin, () =>
    readLabels(confine(path, { disk, root, from }), { draft, disk, root }, report),
  );
}
