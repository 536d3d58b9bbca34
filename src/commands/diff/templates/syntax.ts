// Parses a template with Nunjucks' own parser, and reads its syntax tree.
import nunjucks from "nunjucks";

/** A node of `nunjucks/src/nodes.js`, which has no published types. */
export interface SyntaxNode {
  readonly typename: string;
  /** The names of the properties that hold its parts. */
  readonly fields: readonly string[];
  readonly [field: string]: unknown;
}

const { parser } = nunjucks as unknown as { parser: { parse(text: string): SyntaxNode } };

/** A template with a syntax error has no tree. Rendering it reports the error, with its line. */
export function parseTemplate(text: string): SyntaxNode | undefined {
  try {
    return parser.parse(text);
  } catch {
    return undefined;
  }
}

const isNode = (thing: unknown): thing is SyntaxNode =>
  typeof thing === "object" && thing !== null && "typename" in thing;

/** The nodes in one field, which holds a node, a list of them or none. */
export const nodesIn = (node: SyntaxNode | undefined, field: string): SyntaxNode[] =>
  [node?.[field]].flat().filter(isNode);

export const nodeIn = (node: SyntaxNode | undefined, field: string): SyntaxNode | undefined =>
  nodesIn(node, field)[0];

/** The `body` of `{% set %}…{% endset %}` is not among its `fields`. */
export const childNodes = (node: SyntaxNode): SyntaxNode[] =>
  Object.keys(node).flatMap((field) => nodesIn(node, field));

/** Equal for templates that differ only in comments, or in the spaces inside a tag. */
export function templateIdentity(node: SyntaxNode): string {
  const printed = node.typename === "Output" ? nodeIn(node, "children") : undefined;
  // A comment splits a text into two nodes. Text gets no delimiters, so the halves join up again.
  if (printed?.typename === "TemplateData") return JSON.stringify(printed.value).slice(1, -1);
  const parts = Object.keys(node)
    .filter((field) => field !== "lineno" && field !== "colno")
    .map((field) => {
      const items = [node[field]].flat();
      return items
        .map((item) => (isNode(item) ? templateIdentity(item) : `${typeof item} ${item}`))
        .join("");
    });
  return `\0${node.typename}(${parts.join("\0,")}\0)`;
}

/** The name of an included file, as its fixed pieces: `"tones/" + tone + ".md"` has two. */
export type NamePattern = readonly string[];

const ANY_NAME: NamePattern = ["", ""];

function concatPatterns(left: NamePattern, right: NamePattern): NamePattern {
  return [...left.slice(0, -1), `${left.at(-1)}${right[0]}`, ...right.slice(1)];
}

/** The file names that an expression can evaluate to. */
export function possibleNames(node: SyntaxNode | undefined): NamePattern[] {
  switch (node?.typename) {
    case undefined:
      return [];
    case "Literal":
      return [[String(node?.value)]];
    case "Group":
      return nodesIn(node, "children").flatMap(possibleNames);
    case "InlineIf":
      return [...possibleNames(nodeIn(node, "body")), ...possibleNames(nodeIn(node, "else_"))];
    case "Add":
    case "Concat": {
      const rights = possibleNames(nodeIn(node, "right"));
      return possibleNames(nodeIn(node, "left")).flatMap((left) =>
        rights.map((right) => concatPatterns(left, right)),
      );
    }
    default:
      return [ANY_NAME];
  }
}

/** What a template includes, extends or imports, in any of its branches. */
export function includedNames(node: SyntaxNode): NamePattern[] {
  return [...possibleNames(nodeIn(node, "template")), ...childNodes(node).flatMap(includedNames)];
}
