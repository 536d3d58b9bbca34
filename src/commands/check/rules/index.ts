// Runs the lint rules, which find warnings in a prompt as it is written, without rendering it.
import type { Diagnostic } from "../../../project/diagnostics.js";
import { cutSentences } from "./comments.js";
import { misspeltSlots, oldKeys } from "./names.js";
import { misspeltOptions } from "./options.js";
import { replacedLists } from "./replaced-lists.js";
import type { LintRule, WrittenPrompt } from "./rule.js";
import { settingsAsSlots } from "./settings.js";
import { misleadingText } from "./text.js";
import { misspeltTypes } from "./types.js";

const RULES: readonly LintRule[] = [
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
