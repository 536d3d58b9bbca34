// Turns the options that a library message names into the flags that set them.
//
// The library knows no flags. Its messages name an option in backticks, as in "Raise `maxCalls`.",
// and a user of the command line reads "Raise --max-calls." An option may have a value:
// `promptKeyPath: a.b` becomes `--key a.b`.

const FLAG_BY_OPTION: ReadonlyMap<string, string> = new Map([
  ["against", "--against"],
  ["againstModel", "--against-model"],
  ["allowMixed", "--allow-mixed"],
  ["apiKey", "--api-key-env"],
  ["apiKeyEnv", "--api-key-env"],
  ["args", "--set or --args"],
  ["baseUrl", "--base-url"],
  ["cases", "--cases"],
  ["check", "--check"],
  ["column", "--column"],
  ["columns", "--column"],
  ["header", "--header"],
  ["judge", "--judge"],
  ["key", "--key"],
  ["limit", "--limit"],
  ["listKey", "--list-key"],
  ["maxCalls", "--max-calls"],
  ["maxPromptTokens", "--max-prompt-tokens"],
  ["maxTokens", "--max-tokens"],
  ["minScore", "--min-score"],
  ["model", "--model"],
  ["modelFile", "--model-file"],
  ["native", "--native"],
  ["offline", "--offline"],
  ["out", "--out"],
  ["port", "--port"],
  ["promptKeyPath", "--key"],
  ["quoting", "--quoting"],
  ["root", "--root"],
  ["set", "--set"],
  ["temperature", "--temperature"],
  ["templates", "--templates DIR"],
  ["write", "--write"],
]);

/** Text in double quotes is the user's own, so it is matched only to be skipped. */
const QUOTED_TEXT_OR_OPTION = /"[^"\n]*"|`(\w+)(?:: ([^`\n]+))?`/g;

/** The message with a flag in place of each option. */
export function withFlags(message: string): string {
  return message.replace(QUOTED_TEXT_OR_OPTION, (match, option = "", value?: string) => {
    const flag = FLAG_BY_OPTION.get(option);
    if (flag === undefined) return match;
    return value === undefined ? flag : `${flag} ${value}`;
  });
}
