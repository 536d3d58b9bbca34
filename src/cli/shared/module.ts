// Prints, writes or verifies a generated module, for `types` and `build`.
import { requireUpToDate, update } from "../../commands/build/generated.js";
import type { Module } from "../../commands/build/types/module.js";
import { describeError } from "./problems.js";
import type { ProjectFlags } from "./project.js";
import { saySkipped } from "./search.js";
import { print, printableLine, say } from "./terminal.js";

export interface ModuleOptions extends ProjectFlags {
  readonly out?: string;
  readonly check?: boolean;
}

/** `contents` completes the sentence "FILE was written, with ...". */
export function deliver(module: Module, { out, check }: ModuleOptions, contents: string): void {
  saySkipped(module.skipped);
  if (module.errors.length > 0) {
    for (const error of module.errors) say(describeError(error));
    process.exitCode = 1;
  } else if (out === undefined) {
    print(module.text);
  } else {
    if (check) requireUpToDate(out, module);
    const isWritten = !check && update(out, module);
    say(`${printableLine(out)} ${isWritten ? "was written" : "is up to date"}, with ${contents}.`);
  }
}
