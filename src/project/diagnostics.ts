// A mistake in a prompt file, and how it is shown with its line.

import type { PromptError } from "../core/errors.js";
import {
  formatLocation,
  lineText,
  locate,
  type Origin,
  type SourceLocation,
} from "../core/source.js";
import { type Colors, printable, printableLine } from "./printable.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
  readonly at?: SourceLocation;
  readonly sourceLine?: string;
}

const CONTEXT = 60;
/** East Asian characters and emoji take two columns. */
const WIDE =
  /[\u1100-\u115F\u2E80-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF00-\uFF60\uFFE0-\uFFE6\u{1F300}-\u{1FAFF}\u{20000}-\u{3FFFD}]/gu;

export function toDiagnostic({ code, summary, at, sourceLine }: PromptError): Diagnostic {
  return { severity: "error", code, message: summary, at, sourceLine };
}

export function diagnosticAt(
  severity: Diagnostic["severity"],
  code: string,
  message: string,
  origin: Origin | undefined,
): Diagnostic {
  const at = locate(origin);
  return {
    severity,
    code,
    message,
    at,
    sourceLine: at && origin?.span && lineText(origin.span.source, at.line),
  };
}

/** The problem, then its line with a caret under the place. */
export function formatDiagnostic(
  { severity, code, message, at, sourceLine }: Diagnostic,
  colors: Colors,
): string {
  const paint = severity === "error" ? colors.red : colors.yellow;
  const head = `${at ? `${colors.bold(printableLine(formatLocation(at)))}: ` : ""}${paint(severity)}: ${printableLine(message)} ${colors.dim(`[${code}]`)}`;
  if (!at || !sourceLine?.trim()) return head;
  const start = Math.max(0, at.column - 1 - CONTEXT);
  const before = printable((start > 0 ? "..." : "") + sourceLine.slice(start, at.column - 1));
  const after = sourceLine.slice(at.column - 1);
  const gutter = ` ${at.line} | `;
  const padding = before.replace(/\p{M}/gu, "").replace(WIDE, "  ").replace(/[^\t]/gu, " ");
  const line = before + printable(after.length > CONTEXT ? `${after.slice(0, CONTEXT)}...` : after);
  return `${head}\n${colors.dim(gutter)}${line}\n${colors.dim("| ".padStart(gutter.length))}${padding}${paint("^")}`;
}
