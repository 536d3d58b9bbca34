// Finds the variables that a template needs. Printing an undefined variable, or looping over one,
// is an error. Testing one is not.
import {
  childNodes,
  type NamePattern,
  nodeIn,
  nodesIn,
  possibleNames,
  type SyntaxNode,
} from "./syntax.js";

/** A variable without which the template fails. */
export interface RequiredVariable {
  /** Such as `customer.name` or `items[*].price`. */
  readonly path: string;
  /** The variables that must have a value for the template to get there. */
  readonly conditions: readonly string[];
}

export interface Variables {
  readonly needs: readonly RequiredVariable[];
  /** Every variable that the template uses, whether or not it is required. */
  readonly mentioned: ReadonlySet<string>;
}

interface Scope {
  /** The template's own names, each with the caller's variable that it stands for, if any. */
  readonly locals: Map<string, string | undefined>;
  readonly conditions: readonly string[];
}

interface Parsed {
  readonly tree: SyntaxNode | undefined;
}

type Include<T> = (name: NamePattern, from: T) => T[];

const BUILT_IN = ["range", "cycler", "joiner", "loop", "caller", "super"];
const DEFAULT_FILTERS = ["default", "d"];
const ARITHMETIC = ["Add", "Concat", "Sub", "Mul", "Div", "FloorDiv", "Mod", "Pow", "Neg", "Pos"];

const firstArgument = (call: SyntaxNode): SyntaxNode | undefined =>
  nodeIn(nodeIn(call, "args"), "children");

const hasFallback = (filter: SyntaxNode): boolean =>
  DEFAULT_FILTERS.includes(String(nodeIn(filter, "name")?.value));

/** The names that a loop, a macro, a `set` or an import declares. */
function declaredIn(node: SyntaxNode): string[] {
  return node.typename === "Symbol" ? [String(node.value)] : childNodes(node).flatMap(declaredIn);
}

/** The caller's variable that an expression names, if it names one. */
function pathOf(node: SyntaxNode | undefined, scope: Scope): string | undefined {
  if (node?.typename === "Symbol") {
    const name = String(node.value);
    return scope.locals.has(name) ? scope.locals.get(name) : name;
  }
  if (node?.typename !== "LookupVal") return undefined;
  const holder = pathOf(nodeIn(node, "target"), scope);
  const key = nodeIn(node, "val");
  if (holder === undefined || key?.typename !== "Literal" || key.value === "length") return holder;
  return typeof key.value === "number" ? `${holder}[*]` : `${holder}.${key.value}`;
}

/** The variables that have a value wherever a condition comes out as `outcome`. */
function impliedBy(node: SyntaxNode | undefined, outcome: boolean, scope: Scope): string[] {
  const implied = (field: string, given = outcome): string[] =>
    impliedBy(nodeIn(node, field), given, scope);
  switch (node?.typename) {
    case "Group":
      return implied("children");
    case "Not":
      return implied("target", !outcome);
    case "And":
      return outcome ? [...implied("left"), ...implied("right")] : [];
    case "Or":
      return outcome ? [] : [...implied("left"), ...implied("right")];
    case "Is":
      return implied("left", nodeIn(node, "right")?.value === "undefined" ? !outcome : outcome);
    case "In":
      return implied("right");
    case "Compare":
      return implied(
        "expr",
        String(nodeIn(node, "ops")?.type).startsWith("!") ? !outcome : outcome,
      );
    case "Filter":
      return hasFallback(node as SyntaxNode)
        ? []
        : impliedBy(firstArgument(node as SyntaxNode), outcome, scope);
    default: {
      const path = outcome ? pathOf(node, scope) : undefined;
      return path === undefined ? [] : [path];
    }
  }
}

function branch(scope: Scope, condition: SyntaxNode | undefined, outcome: boolean): Scope {
  return { ...scope, conditions: [...scope.conditions, ...impliedBy(condition, outcome, scope)] };
}

/** Visits every branch of a template, and of those that it includes, to collect its variables. */
class Walker<T extends Parsed> {
  readonly needs: RequiredVariable[] = [];
  readonly mentioned = new Set<string>();
  readonly #include: Include<T>;
  /** The templates that are being walked, outermost first. */
  readonly #chain: T[] = [];
  readonly #macros = new Map<unknown, SyntaxNode>();
  /** The blocks that a child template has replaced. */
  #replaced = new Set<unknown>();

  constructor(include: Include<T>) {
    this.#include = include;
  }

  template(template: T, scope: Scope): void {
    if (!template.tree || this.#chain.includes(template)) return;
    this.#chain.push(template);
    const statements = nodesIn(template.tree, "children");
    const isExtends = ({ typename }: SyntaxNode): boolean => typename === "Extends";
    // A parent is rendered after its child's blocks are known.
    for (const node of statements.filter((one) => !isExtends(one))) this.#statement(node, scope);
    for (const node of statements.filter(isExtends)) this.#templatesNamedBy(node, scope);
    this.#chain.pop();
  }

  #templatesNamedBy(node: SyntaxNode, scope: Scope): void {
    const name = nodeIn(node, "template");
    this.#mention(name, scope);
    this.#requireValue(name, scope);
    const from = this.#chain.at(-1) as T;
    for (const template of possibleNames(name).flatMap((pattern) => this.#include(pattern, from)))
      this.template(template, { ...scope, locals: new Map(scope.locals) });
  }

  #statement(node: SyntaxNode | undefined, scope: Scope): void {
    if (!node) return;
    const part = (field: string): SyntaxNode | undefined => nodeIn(node, field);
    switch (node.typename) {
      case "Output":
        this.#mention(node, scope);
        this.#requireValue(part("children"), scope);
        break;
      case "If":
        this.#mention(part("cond"), scope);
        this.#statement(part("body"), branch(scope, part("cond"), true));
        this.#statement(part("else_"), branch(scope, part("cond"), false));
        break;
      case "For":
        this.#loop(node, scope);
        break;
      case "Set":
        this.#mention(part("value"), scope);
        this.#statement(part("body"), scope);
        this.#declare(nodesIn(node, "targets"), scope, pathOf(part("value"), scope));
        break;
      case "Macro":
        this.#declare(nodesIn(node, "name"), scope);
        this.#macros.set(part("name")?.value, node);
        break;
      case "Import":
      case "FromImport":
        this.#declare([...nodesIn(node, "target"), ...nodesIn(node, "names")], scope);
        break;
      case "Include": {
        const outer = this.#replaced;
        this.#replaced = new Set();
        this.#templatesNamedBy(node, scope);
        this.#replaced = outer;
        break;
      }
      case "Block":
        if (!this.#replaced.has(part("name")?.value)) this.#statement(part("body"), scope);
        if (!childNodes(node).flatMap(declaredIn).includes("super"))
          this.#replaced.add(part("name")?.value);
        break;
      default:
        for (const child of childNodes(node)) this.#statement(child, scope);
    }
  }

  #declare(targets: readonly SyntaxNode[], { locals }: Scope, path?: string): void {
    for (const name of targets.flatMap(declaredIn)) locals.set(name, path);
  }

  #loop(node: SyntaxNode, scope: Scope): void {
    const items = nodeIn(node, "arr");
    this.#mention(items, scope);
    this.#requireValue(items, scope);
    const inner = { ...branch(scope, items, true), locals: new Map(scope.locals) };
    const path = nodeIn(node, "name")?.typename === "Symbol" ? pathOf(items, scope) : undefined;
    this.#declare(nodesIn(node, "name"), inner, path && `${path}[*]`);
    this.#statement(nodeIn(node, "body"), inner);
    this.#statement(nodeIn(node, "else_"), scope);
  }

  /** A method needs its object. A macro needs what its body prints, given these arguments. */
  #call(call: SyntaxNode, scope: Scope): void {
    const name = nodeIn(call, "name");
    this.#requireValue(nodeIn(name, "target"), scope);
    const macro = this.#macros.get(name?.value);
    if (!macro) return;
    const inner = { ...scope, locals: new Map(scope.locals) };
    const given = nodesIn(nodeIn(call, "args"), "children");
    for (const [index, parameter] of nodesIn(nodeIn(macro, "args"), "children").entries()) {
      const isRequired = parameter.typename === "Symbol";
      this.#declare([parameter], inner, isRequired ? pathOf(given[index], scope) : undefined);
    }
    // A macro that calls itself is walked once.
    this.#macros.delete(name?.value);
    this.#statement(nodeIn(macro, "body"), inner);
    this.#macros.set(name?.value, macro);
  }

  #mention(node: SyntaxNode | undefined, scope: Scope): void {
    const path = pathOf(node, scope);
    if (path !== undefined) this.mentioned.add(path);
    for (const child of node ? childNodes(node) : []) this.#mention(child, scope);
  }

  /** Notes the variables without which an expression has no value. */
  #requireValue(node: SyntaxNode | undefined, scope: Scope): void {
    if (!node) return;
    const part = (field: string): SyntaxNode | undefined => nodeIn(node, field);
    const path = pathOf(node, scope);
    if (path !== undefined) {
      this.#need(path, scope);
      return;
    }
    switch (node.typename) {
      case "Filter":
        if (!hasFallback(node)) this.#requireValue(firstArgument(node), scope);
        break;
      case "Capture":
        this.#statement(part("body"), scope);
        break;
      case "Or":
        this.#requireValue(part("right"), branch(scope, part("left"), false));
        break;
      case "FunCall":
        this.#call(node, scope);
        break;
      case "InlineIf":
        this.#requireValue(part("body"), branch(scope, part("cond"), true));
        this.#requireValue(part("else_"), branch(scope, part("cond"), false));
        break;
      default:
        if (ARITHMETIC.includes(node.typename) || node.typename === "Group")
          for (const child of childNodes(node)) this.#requireValue(child, scope);
    }
  }

  #need(path: string, { conditions }: Scope): void {
    const isTested = conditions.some((tested) => tested === path || tested.startsWith(`${path}.`));
    // An item that a loop has reached exists.
    const isLoopItem = conditions.some((tested) => path === `${tested}[*]`);
    if (!isTested && !isLoopItem) this.needs.push({ path, conditions });
  }
}

export function findVariables<T extends Parsed>(template: T, include: Include<T>): Variables {
  const walker = new Walker(include);
  walker.template(template, {
    locals: new Map(BUILT_IN.map((name) => [name, undefined])),
    conditions: [],
  });
  return walker;
}
