// Opens a prompt and gives it its model, for one run or for a batch.
import { scriptedModel } from "../../adapters/testing.js";
import { fail } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import type { Sample } from "../../loader/load-prompt.js";
import { type OpenPromptOptions, openPrompt } from "../../project/open-prompt.js";
import { type Project, replyText } from "../../project/project.js";
import type { Draft } from "../../render/draft.js";
import { connectionFor, type ModelChoice } from "./choose.js";
import type { Connection } from "./connect.js";
import { type Overrides, withOverrides } from "./overrides.js";

export interface PrepareRunOptions extends OpenPromptOptions, ModelChoice, Overrides {
  /** Whether the stored reply of `sample` is used in place of a model. */
  readonly replay?: boolean;
}

export interface PreparedRun {
  /** Ready to run: it has its values, its overrides and its model. */
  readonly draft: Draft;
  /** Batch results store a hash of this name, so its form must not change. */
  readonly modelName: string;
  /** Absent where a stored reply is replayed. */
  readonly connection?: Connection;
}

export async function prepareRun(
  project: Project,
  file: string,
  options: PrepareRunOptions,
): Promise<PreparedRun> {
  const { draft, sample } = openPrompt(project, file, options);
  if (options.replay && sample) {
    const model = replayModel(sample, options);
    return {
      draft: withOverrides(draft, model, { ...options, maxRetries: 0 }),
      modelName: options.model ?? `--replay ${sample.name}`,
    };
  }
  const connection = connectionFor(project.config, draft, file, options);
  return {
    draft: withOverrides(draft, await connection.open(), options, connection),
    modelName: options.model ?? connection.name,
    connection,
  };
}

function replayModel({ name, reply, args, input }: Sample, { note }: PrepareRunOptions): Model {
  if (!reply)
    fail(
      "invalid-value",
      `The sample "${name}" has no stored reply.`,
      "Add reply: to it, or run it on a model.",
      (input ?? args)?.origin,
    );
  note?.(`Replaying the stored reply of the sample "${name}"; no model is called.`);
  return {
    stream: (request, options) => scriptedModel([replyText(reply)]).stream(request, options),
  };
}
