// The options that say how a file of cases or inputs is laid out.
import { type Command, Option } from "commander";
import type { LayoutOptions } from "../../commands/eval/cases/row.js";
import { addPair } from "./options.js";

export interface LayoutFlags extends Pick<LayoutOptions, "header" | "quoting" | "listKey"> {
  readonly column?: readonly string[];
}

export function withLayoutOptions(command: Command): Command {
  return command
    .option(
      "--column <part=name>",
      "what a column, or a key of JSON rows, holds, as in input=text (repeatable)",
      addPair,
    )
    .option(
      "--header <names>",
      "the columns of a sheet that has no header, as in input,team",
      (names) => names.split(","),
    )
    .addOption(
      new Option("--quoting <style>", "whether quotation marks enclose a sheet's cells").choices([
        "csv",
        "none",
      ]),
    )
    .option("--list-key <path>", "the key of the list, in a JSON or YAML file that has several");
}
