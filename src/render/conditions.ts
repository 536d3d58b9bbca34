// Decides the conditions and the optional arguments of one render from its `args`.
import { pathSteps } from "../core/json.js";
import { memoizeByIdentity } from "../core/memo.js";
import { checkTest, optionalPartOf } from "../slots/declared-arguments.js";
import { type DeclaredTypes, declaredTypes } from "../slots/declared-types.js";
import { type Layers, mergedValue } from "../slots/layer.js";
import {
  type Chooser,
  chooseBranches,
  passesTest,
  solePlaceholder,
} from "../value/choose-branches.js";
import { testsIn } from "../value/conditions.js";
import {
  type ArgumentTest,
  type Conditional,
  child,
  eachDynamic,
  isNull,
  lookup,
  type Placeholder,
  type Value,
} from "../value/value.js";

/**
 * Whether an argument may still get another value. A condition on such an argument is kept with
 * both branches. `hasValue` says whether the draft has one for it now.
 */
export type IsOpen = (name: string, hasValue: boolean) => boolean;

/** A condition that was reached, and how it came out. */
export interface Decision {
  readonly node: Conditional;
  readonly isTrue: boolean;
}

interface Chosen {
  readonly value: Value | undefined;
  readonly decisions: readonly Decision[];
}

/** All that decides what is left of a value, and the results that it has had, by outcome. */
const decidersOf = memoizeByIdentity((value: Value) => {
  const placeholders: Placeholder[] = [];
  eachDynamic(value, (node) => {
    const placeholder = node.kind === "text" ? solePlaceholder(node) : undefined;
    if (placeholder) placeholders.push(placeholder);
  });
  return { tests: testsIn(value), placeholders, outcomes: new Map<string, Chosen>() };
});

/** Requests alternate between a few outcomes. Keeping each lets the later caches serve them all. */
const MAX_OUTCOMES = 64;

export class Conditions {
  /** The conditions that have been decided so far, by their tests. */
  readonly decisions = new Map<readonly ArgumentTest[], Decision>();
  readonly #args: Value | undefined;
  readonly #declared: DeclaredTypes["args"];
  readonly #isOpen: IsOpen | undefined;

  constructor(layers: Layers, isOpen?: IsOpen) {
    this.#args = mergedValue(layers, "args");
    this.#declared = declaredTypes(layers).args;
    this.#isOpen = isOpen;
  }

  /** The value with its conditions decided. It is the same object while they come out the same. */
  readonly choose = (value: Value): Value | undefined => {
    if (!value.dynamic) return value;
    const { tests, placeholders, outcomes } = decidersOf(value);
    const omissions = this.#declared ? placeholders.map((part) => this.#omits(part)) : [];
    if (tests.length === 0 && !omissions.includes(true)) return value;
    if (this.#declared) for (const test of tests) this.#check(test);
    let outcome = omissions.join();
    for (const test of tests) outcome += `;${this.#passes(test)}`;
    let chosen = outcomes.get(outcome);
    if (!chosen) {
      if (outcomes.size >= MAX_OUTCOMES) outcomes.clear();
      chosen = this.#chooseNow(value);
      outcomes.set(outcome, chosen);
    }
    for (const decision of chosen.decisions) this.#record(decision);
    return chosen.value;
  };

  /** Whether a name is declared as optional, and is absent or null. */
  lacksOptional(name: string): boolean {
    if (!this.#declared) return false;
    const value = lookup(this.#args, name);
    return (!value || isNull(value)) && optionalPartOf(name, this.#declared) !== undefined;
  }

  /** A condition around a list may be repeated on each item. One that gave a value is kept. */
  #record(decision: Decision): void {
    const { node, isTrue } = decision;
    const gaveValue = (isTrue ? node.whenTrue : node.whenFalse) !== undefined;
    if (gaveValue || !this.decisions.has(node.tests)) this.decisions.set(node.tests, decision);
  }

  #chooseNow(value: Value): Chosen {
    const decisions: Decision[] = [];
    const chooser: Chooser = {
      passes: (test) => this.#passes(test),
      omits: (part) => this.#omits(part),
      onDecided: (node, isTrue) => decisions.push({ node, isTrue }),
    };
    return { value: chooseBranches(value, chooser), decisions };
  }

  /** An argument with a value is known even if it is not declared, as the agent's own may be. */
  #check(test: ArgumentTest): void {
    const hasValue = test.mapped !== undefined || this.#hasValue(test.name);
    if (this.#declared) checkTest(test, this.#declared, hasValue);
  }

  #passes(test: ArgumentTest): boolean | undefined {
    if (test.mapped) return passesTest(test, test.mapped);
    if (this.#isOpen?.(test.name, this.#hasValue(test.name))) return undefined;
    return passesTest(test, lookup(this.#args, test.name));
  }

  #omits({ name }: Placeholder): boolean {
    return this.lacksOptional(name) && !this.#isOpen?.(name, this.#hasValue(name));
  }

  /** Once `customer` is given, `customer.plan` is settled too, even if it is absent. */
  #hasValue(name: string): boolean {
    const [root = name] = pathSteps(name);
    return (child(this.#args, name) ?? child(this.#args, root)) !== undefined;
  }
}
