// The bookkeeping of coercion: where in the value it is, and what it has repaired, dropped and found wrong.
import { childPath, type Json, type JsonObject } from "../../../core/json.js";
import type { Raw, RawObject } from "../raw.js";
import { DROPPED_KEY } from "../repairs.js";
import type { CoercionResult } from "./result.js";

export class CoercionLog {
  protected readonly steps: (string | number)[] = [];
  #record: Omit<CoercionResult, "value"> = { repairs: [], findings: [], droppedKeys: [] };

  /** Reads a value without yet keeping what that took. */
  protected attempt(read: () => Json): CoercionResult {
    const outer = this.#record;
    this.#record = { repairs: [], findings: [], droppedKeys: [] };
    const value = read();
    const { repairs, findings, droppedKeys: drops } = this.#record;
    this.#record = outer;
    return { value, repairs, findings, droppedKeys: drops };
  }

  protected commit(reading: CoercionResult): Json {
    for (const repair of reading.repairs) this.#record.repairs.push(repair);
    for (const finding of reading.findings) this.#record.findings.push(finding);
    for (const drop of reading.droppedKeys) this.#record.droppedKeys.push(drop);
    return reading.value;
  }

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
    this.#record.repairs.push({ path: this.path(), message });
  }

  protected addIssue(message: string, missing = false): null {
    this.#record.findings.push({ path: this.path(), message, missing });
    return null;
  }

  protected dropKey(
    key: string,
    written: RawObject,
    holder: JsonObject,
    previous: string | undefined,
  ): void {
    const path = childPath(this.path(), key);
    this.#record.repairs.push({ path, message: DROPPED_KEY });
    this.#record.droppedKeys.push({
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
