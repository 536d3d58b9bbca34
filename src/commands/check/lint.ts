// The warnings that show in a prompt as it is written.
import type { Diagnostic } from "../../project/diagnostics.js";
import { cutSentences } from "./rules/comments.js";
import { misspeltSlots, oldKeys } from "./rules/names.js";
import { misspeltOptions } from "./rules/options.js";
import { replacedLists } from "./rules/replaced-lists.js";
import type { Rule, WrittenPrompt } from "./rules/rule.js";
import { settingsAsSlots } from "./rules/settings.js";
import { misleadingText } from "./rules/text.js";
import { misspeltTypes } from "./rules/types.js";

const RULES: readonly Rule[] = [
  oldKeys,
  misspeltSlots,
  settingsAsSlots,
  misspeltOptions,
  misspeltTypes,
  misleadingText,
  cutSentences,
  replacedLists,
];

export const lint = (prompt: WrittenPrompt): Diagnostic[] => RULES.flatMap((rule) => rule(prompt));
