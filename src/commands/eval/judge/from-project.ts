// The judge of `eval` and `tune`: its model, prompt and labels, from the options and the project.
import { fail, tryOrReport } from "../../../core/errors.js";
import { excerpt } from "../../../core/json.js";
import { CONFIG_FILE, type ProjectConfig } from "../../../project/config/config.js";
import { openPrompt } from "../../../project/open-prompt.js";
import type { ProjectPrompt } from "../../../project/project.js";
import type { ModelChoice } from "../../models/choose.js";
import {
  type Connection,
  connectionNamed,
  modelLabel,
  serverConnection,
} from "../../models/connect.js";
import { withOverrides } from "../../models/overrides.js";
import { type CacheChoice, openModel } from "../cache/connection.js";
import { readLabels, readPromptLabels } from "./labels.js";
import type { JudgeSource } from "./prepare.js";
import { checkJudgePrompt, shippedJudgePrompt } from "./prompt.js";

export interface JudgeChoice {
  /** A model of the config or, with `baseUrl`, of that server. The default is the config's. */
  readonly judge?: string;
  /** A prompt file to use in place of the judge's own. */
  readonly judgePrompt?: string;
  /** A file of labels. The default is the prompt's `.labels`. */
  readonly labels?: string;
}

interface ProjectJudgeOptions extends JudgeChoice, ModelChoice, CacheChoice {
  onFilesRead?(files: readonly string[]): void;
}

/** What is being evaluated. */
interface Tested {
  readonly prompt: ProjectPrompt;
  readonly connection: Connection;
  /** The folder that paths in the labels may not leave. */
  readonly root: string | undefined;
}

export function projectJudge(tested: Tested, options: ProjectJudgeOptions): JudgeSource {
  const { prompt, root } = tested;
  const { project, draft } = prompt;
  const { judgePrompt, note, onFilesRead } = options;
  return {
    readLabels(report) {
      const reading = { draft, disk: project.disk, root, note };
      const path = options.labels ?? tryOrReport(() => {}, prompt.labelsFile);
      if (path !== undefined) onFilesRead?.([path]);
      return options.labels === undefined
        ? readPromptLabels(prompt, reading, report)
        : readLabels(options.labels, reading, report);
    },

    async open(criterion) {
      const chosen = chooseJudge(project.config, options) ?? refuseWithoutJudge(criterion);
      const connection = options.pacers?.pace(chosen) ?? chosen;
      const own = judgePrompt === undefined ? undefined : openPrompt(project, judgePrompt);
      if (own) checkJudgePrompt(own.draft, `${judgePrompt}`);
      const files = [judgePrompt, ...(own?.prompt.files ?? []), connection.file];
      onFilesRead?.(files.filter((file) => file !== undefined));
      const { model } = await openModel(project.config, connection, options);
      return {
        // The overrides, such as of the temperature, are for the model under test.
        draft: withOverrides(own?.draft ?? shippedJudgePrompt(), model, {}, connection),
        connection,
        model: modelLabel(connection),
        isModelUnderTest: connection.id === tested.connection.id,
      };
    },
  };
}

function chooseJudge(
  config: ProjectConfig | undefined,
  { judge, baseUrl, apiKeyEnv }: ProjectJudgeOptions,
): Connection | undefined {
  const name = judge ?? config?.judge;
  if (name === undefined) return undefined;
  if (!baseUrl || config?.models.has(name)) return connectionNamed(config, name);
  const connection = serverConnection(config, { baseURL: baseUrl, model: name, apiKeyEnv });
  return { ...connection, replacesModelOption: true };
}

function refuseWithoutJudge(criterion: string): never {
  return fail(
    "missing-model",
    `The criterion ${excerpt(criterion)} needs a judge, and none is named.`,
    `Name a model with \`judge\`, or as judge in ${CONFIG_FILE}.`,
  );
}
