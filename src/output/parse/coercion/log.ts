// The bookkeeping of coercion: the current path, and the repairs, issues and dropped keys so far.
import { childPath, type Json, type JsonObject } from "../../../core/json.js";
import type { Raw, RawObject } from "../raw.js";
import { DROPPED_KEY } from "../repairs.js";
import type { CoercionResult } from "./result.js";

export class CoercionLog {
  /** The keys and indexes that lead to the current value. */
  protected readonly steps: (string | number)[] = [];
  #entries: Omit<CoercionResult, "value"> = { repairs: [], issues: [], droppedKeys: [] };

  /** Runs `read` and returns what it logged, without adding that to this log. */
  protected attempt(read: () => Json): CoercionResult {
    const outer = this.#entries;
    this.#entries = { repairs: [], issues: [], droppedKeys: [] };
    const value = read();
    const { repairs, issues, droppedKeys } = this.#entries;
    this.#entries = outer;
    return { value, repairs, issues, droppedKeys };
  }

  /** Adds an attempt's entries to this log, and returns its value. */
  protected commit(result: CoercionResult): Json {
    for (const repair of result.repairs) this.#entries.repairs.push(repair);
    for (const issue of result.issues) this.#entries.issues.push(issue);
    for (const drop of result.droppedKeys) this.#entries.droppedKeys.push(drop);
    return result.value;
  }

  /** Runs `read` with `key` added to the current path. */
  protected at<T>(key: string | number, read: () => T): T {
    this.steps.push(key);
    const value = read();
    this.steps.pop();
    return value;
  }

  protected path(): string {
    return this.steps.reduce<string>(childPath, "");
  }

  protected addRepair(message: string): void {
    this.#entries.repairs.push({ path: this.path(), message });
  }

  /** Logs an issue at the current path, and returns null to stand for the value. */
  protected addIssue(message: string, missing = false): null {
    this.#entries.issues.push({ path: this.path(), message, missing });
    return null;
  }

  protected dropKey(
    key: string,
    written: RawObject,
    holder: JsonObject,
    previous: string | undefined,
  ): void {
    const path = childPath(this.path(), key);
    this.#entries.repairs.push({ path, message: DROPPED_KEY });
    this.#entries.droppedKeys.push({
      key,
      raw: written[key] as Raw,
      path,
      written,
      holder,
      steps: [...this.steps],
      previous,
    });
  }
}
