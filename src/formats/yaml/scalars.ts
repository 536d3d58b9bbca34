// The text of one YAML value. The yaml package resolves quoting and folding; the shape decides the rest.
import { excerpt } from "../../core/json.js";
import { loadYaml } from "../../core/lazy-packages.cjs";
import { isEchoedComment } from "../../reply/echo.js";
import { type Fault, malformed, NO_CLOSING_MARK, type ReaderContext, TOO_DEEP } from "../../reply/format.js";
import { LISTED_ITEMS, listedItems, wantsItems } from "../../reply/listed-items.js";
import { bare, type Raw } from "../../reply/raw.js";
import { isTextual, type Shape } from "../../shape/shape.js";
import { readLeading } from "../json/embedded.js";
import { withStrayBackslashes } from "../json/escapes.js";
import { isFieldOf } from "../json/shape-keys.js";

export interface ValueText {
  /** The rest of the line on which the value starts, then its further lines, whole. */
  readonly lines: string[];
  /** The indentation of its key or dash. */
  readonly indent: number;
  readonly shape: Shape;
}

export interface Scalar {
  readonly raw?: Raw;
  readonly fault?: Fault;
  readonly note?: string;
  /** Whether it ends in its own closing quote or bracket. */
  readonly isClosed?: boolean;
}

export const BLOCK_HEADER = /^([|>](?:[1-9][+-]?|[+-][1-9]?)?)[ \t]*(?:#.*)?$/;
/** `#42` and `#fff` are text to whoever wrote them, though YAML would drop them as comments. */
export const COMMENT = /(?:^|[ \t])#(?=[ \t](?!\d)|$)/;

const isComment = (text: string): boolean => text.split("\n").every((line) => /^\s*(?:#|$)/.test(line));

export function readValue(value: ValueText, context: ReaderContext): Scalar {
  const [first = ""] = value.lines;
  const header = BLOCK_HEADER.exec(first.trimEnd())?.[1];
  if (header) return readBlock(header, value);
  const source = value.lines.join("\n").trim();
  const tripled = /^"""(.*)"""$/s.exec(source)?.[1];
  if (tripled !== undefined) return readBlock("|", { ...value, lines: ["", ...alignedLines(tripled)], indent: -1 });
  // A table's row has more bars than this one.
  if (/^\|-? [^|]+$/.test(source))
    return readBlock("|", { ...value, lines: ["", ...alignedLines(source.replace(/^\|-?/, ""))], indent: -1 });
  if (/^["']/.test(first)) return readQuoted(source) ?? readPlain(value);
  if (/^[[{]/.test(first)) {
    const { reader, rest } = readLeading(source, { shape: value.shape, limits: context.limits }, "yaml");
    if (!reader.fault && isComment(rest) && !reader.notes.has(NO_CLOSING_MARK))
      return { raw: reader.tree.root, isClosed: true };
    if (reader.fault === TOO_DEEP || !isTextual(value.shape))
      return { fault: reader.fault ?? malformed("has a bracket that is never closed, or text after it") };
  }
  if (/^[&*][\w-]+(?:$|\n)|^&[\w-]+ |^!!\w/.test(source))
    return { fault: malformed(`uses an anchor, alias or tag at ${excerpt(first)}; write the value itself`) };
  return value.lines.length > 1 || wantsItems(value.shape) ? readLines(value, source, context) : readPlain(value);
}

/** Lines of text of which the first lost its indentation. */
function alignedLines(text: string): string[] {
  const [first = "", ...rest] = text.split("\n");
  const indent = /^ */.exec(rest.find((line) => line.trim() !== "") ?? "")?.[0] ?? "";
  return [` ${indent}${first.trim()}`, ...rest.map((line) => ` ${line}`)];
}

/** YAML would fold these lines into one string, which is wrong where they are items or fields. */
function readLines(value: ValueText, source: string, { shape }: ReaderContext): Scalar {
  const lines = source
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => !isComment(line));
  if (wantsItems(value.shape)) {
    const raw = lines.length > 0 ? listedItems(lines.join("\n"), "yaml") : undefined;
    if (raw) return { raw, note: LISTED_ITEMS };
    if (lines.length > 1) return { fault: malformed('has items that do not start with "- "') };
  }
  const stray = lines.slice(1).find((line) => {
    const name = /^([^\s:]{1,120}):(?: |$)/.exec(line)?.[1];
    return name !== undefined && isFieldOf(shape, name);
  });
  return stray
    ? { fault: malformed(`has a field indented into the text above it: ${excerpt(stray)}`) }
    : readPlain(value);
}

function readBlock(header: string, { lines, indent, shape }: ValueText): Scalar {
  const props = [{ type: "block-scalar-header", source: header, offset: 0, indent } as const];
  const firstIndent = lines.find((line, index) => index > 0 && line.trim() !== "")?.search(/[^ ]/) ?? 0;
  const body = lines
    .slice(1)
    .filter((line) => !/^ *#/.test(line) || line.search(/[^ ]/) >= firstIndent || /\d/.test(header));
  let isSound = true;
  const token = {
    type: "block-scalar",
    offset: 0,
    indent: Math.max(indent, 0),
    props,
    source: `${body.map((line) => (line.trim() === "" && line.length <= firstIndent ? "" : line)).join("\n")}\n`,
  } as const;
  const text = loadYaml()
    .CST.resolveAsScalar({ ...token, props: [...props] }, false, () => (isSound = false))
    .value.trim();
  if (!isSound) return { fault: malformed("has a block of text whose lines are not indented alike") };
  const items = wantsItems(shape) && text !== "" ? listedItems(text, "yaml") : undefined;
  if (items) return { raw: items, note: LISTED_ITEMS };
  const [, comment, rest] = /^# ([^\n]{1,2000})\n(.*)$/s.exec(text) ?? [];
  const isEcho =
    comment !== undefined &&
    shape.description !== undefined &&
    comment.includes(shape.description) &&
    isEchoedComment(comment, "", shape.description);
  return isEcho ? { raw: rest?.trim(), note: "passed over an echo of the instructions" } : { raw: text };
}

/** The index of the quote that closes the string with which `source` starts, or -1. */
export function closingQuote(source: string): number {
  const quote = source.charAt(0);
  for (let index = 1; index < source.length; index++) {
    const character = source.charAt(index);
    if (quote === '"' ? character === "\\" : character === "'" && source.charAt(index + 1) === "'") index++;
    else if (character === quote) return index;
  }
  return -1;
}

export function unquoted(source: string): string | undefined {
  let isSound = true;
  const type = source.startsWith('"') ? "double-quoted-scalar" : "single-quoted-scalar";
  const { value } = loadYaml().CST.resolveAsScalar(
    { type, offset: 0, indent: 0, source },
    false,
    () => (isSound = false),
  );
  return isSound ? value : withStrayBackslashes(source.slice(1, -1));
}

function readQuoted(source: string): Scalar | undefined {
  const end = closingQuote(source);
  if (end < 0) return { fault: malformed("has a quote that is never closed") };
  const rest = source.slice(end + 1);
  if (rest === ",") return { ...readQuoted(source.slice(0, -1)), note: "passed over a trailing comma" };
  if (isComment(rest) && !rest.startsWith("#")) {
    const raw = unquoted(source.slice(0, end + 1));
    return raw === undefined
      ? { fault: malformed("has backslashes that can be read in two ways") }
      : { raw, isClosed: source.startsWith('"') };
  }
  // In `"He said "no""` the outer quotes are YAML's; in `"Dune" is a book` they are the text's own.
  const isWrapped = /^[\p{L}\p{N}]/u.test(rest) && source.endsWith(source.charAt(0));
  return isWrapped ? { raw: source.slice(1, -1), note: "kept an unescaped quote in a string" } : undefined;
}

function readPlain({ lines, shape }: ValueText): Scalar {
  const pattern = isTextual(shape) || shape.kind === "any" ? COMMENT : /(?:^|[ \t])#/;
  let [text, gap, hasComment] = ["", "", false];
  for (const line of lines) {
    const comment = line.search(pattern);
    const content = (comment < 0 ? line : line.slice(0, comment)).trim();
    hasComment ||= comment >= 0 && content !== "";
    if (content !== "") [text, gap] = [text + (text === "" ? "" : gap || " ") + content, ""];
    else if (comment < 0) gap += "\n";
  }
  return {
    raw: text === "" ? null : bare(text, "yaml"),
    note: /: |^["'@`*&!%[{]/.test(text)
      ? "read text that needed quotes"
      : hasComment
        ? "passed over a comment"
        : undefined,
  };
}
