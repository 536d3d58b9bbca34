// Reads a YAML file into values that know their places, within the limits.
import type { Composer, CST, Document, ParsedNode, Scalar, YAMLMap, YAMLSeq } from "yaml";
import { fail } from "../core/errors.js";
import { loadYaml } from "../core/lazy-parsers.cjs";
import { type Origin, originAt, type Source } from "../core/source.js";
import { data, dict, type Entry, itemsOf, list, type Value } from "../value/value.js";
import { refuseCutText } from "./cut-by-comment.js";
import { type Budget, VALUE_BYTES } from "./load-limits.js";
import { addEntry, numberValue, stringValue } from "./parsed-values.js";

const FIXES: Readonly<Record<string, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put text that holds ": " in quotes, and check the indentation.',
  TAB_AS_INDENT: "Indent with spaces.",
  BAD_DQ_ESCAPE: "Double the backslash, or use single quotes.",
  TAG_RESOLVE_FAILED: 'Put text that starts with "!" in quotes.',
};
const GENERAL_FIX =
  "Check the indentation and quotes here; text that starts with a mark such as { or [ needs quotes.";

/** Text pasted from a web page has these where YAML needs a plain space: in the indentation, or after a key's colon. */
const ODD_SPACE = /^ {0,200}(?:[\w$.]{1,200}:|-)?[\u00A0\u3000]/m;

function refuseOddSpace(origin: Origin): never {
  return fail(
    "syntax-error",
    "YAML does not take a no-break or full-width space for a space.",
    "Replace it with a plain one.",
    origin,
  );
}

/** Feeds the parser a token at a time, to refuse a file that is too deep or too big before it is built. */
function* tokensOf(source: Source, budget: Budget): Generator<CST.Token> {
  const { Lexer, Parser } = loadYaml();
  const parser = new Parser();
  const count = budget.tokenCounter(source);
  for (const lexeme of new Lexer().lex(source.text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === "error")
        fail(
          "syntax-error",
          `This is not valid YAML: ${token.message.replace(/\.$/, "")}.`,
          GENERAL_FIX,
          originAt(source, token.offset),
        );
      yield token;
    }
    if (parser.stack.length - 2 > budget.limits.nesting)
      budget.checkDepth(Infinity, originAt(source, parser.offset));
    count(lexeme, parser.offset);
  }
  yield* parser.end();
}

/** The package records every fault with a stack trace, so a file of faults would fill the heap. It has no option for this. */
function keepFirstFaults(composer: Composer): void {
  const hooks = composer as unknown as {
    onError(at: unknown, code: string, text: string, isWarning?: boolean): void;
  };
  const record = hooks.onError;
  const seen = new Set<string>();
  hooks.onError = (at, code, text, isWarning) => {
    const kind = isWarning ? `warning ${code}` : "error";
    if (!seen.has(kind)) record(at, code, text, isWarning);
    seen.add(kind);
  };
}

function refuseMoreDocuments(documents: Iterable<Document.Parsed>, source: Source): void {
  const { isScalar } = loadYaml();
  for (const { contents, range } of documents)
    if (contents && !(isScalar(contents) && contents.value === null))
      fail(
        "syntax-error",
        "A second YAML document starts here.",
        "Keep one document in a file; put several prompts under keys, and choose one with promptKeyPath.",
        originAt(source, range[0]),
      );
}

interface Anchor {
  /** Absent while the anchored value is still being read. */
  readonly value?: Value;
  readonly bytes: number;
  readonly height: number;
}

export function parseYaml(source: Source, budget: Budget): Value {
  const { Composer, isAlias, isMap, isPair, isScalar, isSeq } = loadYaml();
  const oddSpace = ODD_SPACE.exec(source.text);
  // The package's own key check and alias lookup are quadratic, so both are done below.
  const composer = new Composer({ uniqueKeys: false });
  keepFirstFaults(composer);
  const documents = composer.compose(tokensOf(source, budget), true, source.text.length);
  const document = documents.next().value ?? undefined;
  const problem =
    document?.errors[0] ?? document?.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (problem && oddSpace)
    refuseOddSpace(originAt(source, oddSpace.index + oddSpace[0].length - 1));
  if (problem)
    fail(
      "syntax-error",
      `This is not valid YAML: ${problem.message.replace(/\.$/, "")}.`,
      FIXES[problem.code] ?? GENERAL_FIX,
      originAt(source, problem.pos[0]),
    );
  refuseMoreDocuments(documents, source);
  const anchors = new Map<string, Anchor>();
  let deepest = 0;

  function convert(node: ParsedNode | null | undefined, depth: number): Value {
    if (!node) return data(null);
    const origin: Origin = { span: { source, start: node.range[0], end: node.range[1] } };
    if (isAlias(node)) {
      const anchor =
        anchors.get(node.source) ??
        fail(
          "syntax-error",
          `The alias *${node.source} has no anchor before it.`,
          'Define it with "&", or put text that starts with "*" in quotes.',
          origin,
        );
      if (!anchor.value)
        fail(
          "syntax-error",
          `The alias *${node.source} is inside its own anchor, so it never ends.`,
          "Remove the circular reference.",
          origin,
        );
      budget.spend(anchor.bytes, origin);
      reach(depth + anchor.height, origin);
      return anchor.value;
    }
    if (!node.anchor) return convertPlain(node, depth, origin);
    const [spentBefore, deepestBefore] = [budget.spent, deepest];
    anchors.set(node.anchor, { bytes: 0, height: 0 });
    deepest = depth;
    const value = convertPlain(node, depth, origin);
    anchors.set(node.anchor, { value, bytes: budget.spent - spentBefore, height: deepest - depth });
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  function reach(depth: number, origin: Origin): void {
    deepest = Math.max(deepest, depth);
    budget.checkDepth(depth, origin);
  }

  function convertPlain(node: ParsedNode, depth: number, origin: Origin): Value {
    budget.spend(VALUE_BYTES, origin);
    if (isScalar(node)) return convertScalar(node, origin);
    reach(depth + 1, origin);
    if (isSeq(node) || isMap(node)) checkComments(node as YAMLMap.Parsed | YAMLSeq.Parsed);
    if (isSeq(node))
      return list(
        node.items.map((item) => convert(item as ParsedNode, depth + 1)),
        origin,
      );
    return isMap(node) ? convertMap(node as YAMLMap.Parsed, depth + 1, origin) : data(null);
  }

  function checkComments({ items, range: [holderStart] }: YAMLMap.Parsed | YAMLSeq.Parsed): void {
    for (const item of items) {
      const node = isPair(item) ? item.value : item;
      if (!isScalar(node) || node.type !== "PLAIN" || !node.range) continue;
      const [start, end] = node.range;
      const isText = typeof node.value === "string" || start === end;
      if (isText) refuseCutText(node.source ?? "", { source, start, end }, holderStart);
    }
  }

  function convertScalar({ value, source: written = "" }: Scalar, origin: Origin): Value {
    if (typeof value === "number") return numberValue(value, written, origin);
    if (value === null || typeof value === "boolean") return data(value, origin);
    return stringValue(typeof value === "string" ? value : written, origin, budget);
  }

  function convertMap(node: YAMLMap.Parsed, depth: number, origin: Origin): Value {
    const entries = new Map<string, Entry>();
    const merged = new Set<string>();
    for (const { key, value } of node.items) {
      const isUnquotedText =
        !(isScalar(key) || isAlias(key)) ||
        (node.flow && node.items.length === 1 && value === null);
      if (isUnquotedText)
        fail(
          "syntax-error",
          "YAML reads these braces as a map, not as text.",
          "Put the whole value in quotes.",
          origin,
        );
      const keyOrigin: Origin = { span: { source, start: key.range[0], end: key.range[1] } };
      const isPlain = isScalar(key) && key.type === "PLAIN";
      const label = isAlias(key) ? convert(key, depth) : undefined;
      const name = isScalar(key)
        ? (key.source ?? String(key.value))
        : String(label?.kind === "data" ? label.value : "");
      if (isPlain && ODD_SPACE.test(name)) refuseOddSpace(keyOrigin);
      if (isPlain && node.flow && /^\/[/*]/.test(name))
        fail(
          "syntax-error",
          "YAML has no // or /* comments.",
          "Use #, or load JSON with loadJsonPrompt().",
          keyOrigin,
        );
      if (!(isPlain && name === "<<")) {
        if (merged.delete(name))
          entries.set(name, {
            key: stringValue(name, keyOrigin, budget),
            value: convert(value, depth),
          });
        else addEntry(entries, stringValue(name, keyOrigin, budget), convert(value, depth));
        continue;
      }
      for (const base of itemsOf(convert(value, depth - 1))) {
        if (base.kind !== "dict")
          fail(
            "syntax-error",
            "The merge key << needs a map, or a list of maps.",
            "Point it at an anchored map.",
            keyOrigin,
          );
        for (const [inherited, entry] of base.entries) {
          if (entries.has(inherited)) continue;
          entries.set(inherited, entry);
          merged.add(inherited);
        }
      }
    }
    return dict(entries, origin);
  }

  return convert(document?.contents, 0);
}
