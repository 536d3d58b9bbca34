// The bounds, patterns and formats of one value, in words.
import type { Json, JsonObject } from "../../core/json.js";
import { compilePattern } from "../schema/patterns.js";

const BOUNDS: Readonly<Record<string, (value: Json) => string>> = {
  // Zod gives every integer the bounds of a safe integer, which say nothing.
  minimum: (value) => (value === Number.MIN_SAFE_INTEGER ? "" : `at least ${value}`),
  maximum: (value) => (value === Number.MAX_SAFE_INTEGER ? "" : `at most ${value}`),
  exclusiveMinimum: (value) => `above ${value}`,
  exclusiveMaximum: (value) => `below ${value}`,
  multipleOf: (value) => `a multiple of ${value}`,
  minLength: (value) => `length at least ${value}`,
  maxLength: (value) => `length at most ${value}`,
  minItems: (value) => `${value} or more items`,
  maxItems: (value) => `${value} or fewer items`,
  uniqueItems: (value) => (value ? "no repeats" : ""),
  minProperties: (value) => `${value} or more keys`,
  maxProperties: (value) => `${value} or fewer keys`,
  formatMinimum: (value) => `not before ${value}`,
  formatMaximum: (value) => `not after ${value}`,
  formatExclusiveMinimum: (value) => `after ${value}`,
  formatExclusiveMaximum: (value) => `before ${value}`,
};

/** The keywords that `constraintWords` tells. */
export const CONSTRAINT_KEYWORDS: readonly string[] = [...Object.keys(BOUNDS), "pattern", "format"];

/** One way to write a format: its words, and values that a pattern must take for the words to be true. */
type Spelling = readonly [words: string, ...samples: string[]];

const DAYS = ["2025-03-01", "1999-12-31"];
const moments = (time: string): string[] => DAYS.map((day) => `${day}T${time}`);

/** The widest spelling comes first. */
const FORMATS: Readonly<Record<string, readonly Spelling[]>> = {
  date: [["a date as YYYY-MM-DD", ...DAYS]],
  "date-time": [
    [
      "a time as YYYY-MM-DDThh:mm:ss with its zone, Z or +hh:mm",
      ...moments("10:00:00Z"),
      ...moments("23:59:59+02:00"),
    ],
    [
      "a time as YYYY-MM-DDThh:mm:ss.sss with its zone, Z or +hh:mm",
      ...moments("23:59:59.123+02:00"),
    ],
    ["a time as YYYY-MM-DDThh:mm with its zone, Z or +hh:mm", ...moments("23:59+02:00")],
    ["a time in UTC as YYYY-MM-DDThh:mm:ssZ", ...moments("23:59:59Z")],
    ["a time in UTC as YYYY-MM-DDThh:mm:ss.sssZ", ...moments("23:59:59.123Z")],
    ["a time in UTC as YYYY-MM-DDThh:mmZ", ...moments("23:59Z")],
  ],
  time: [
    ["a time as hh:mm:ss with its zone, Z or +hh:mm", "10:00:00Z", "23:59:59+02:00"],
    ["a time as hh:mm:ss without a zone", "10:00:00", "23:59:59"],
  ],
  duration: [["an ISO 8601 duration, such as P1DT2H", "P1DT2H", "PT30M"]],
  uri: [["an absolute URI, with its scheme", "https://example.com/a?b=1", "ftp://example.org"]],
  email: [["an email address", "a.b@example.com", "x1@mail.example.org"]],
  uuid: [
    ["a UUID", "9b2f6c1e-3d4a-4f5b-8c6d-7e8f9a0b1c2d", "018f6c1e-3d4a-7f5b-9c6d-7e8f9a0b1c2d"],
  ],
  ipv4: [["an IPv4 address", "192.0.2.1", "203.0.113.250"]],
  ipv6: [["an IPv6 address", "2001:db8::1", "::1"]],
};

/** Zod writes out each format as a pattern too, and those are long. A short one is the author's own. */
const SHORTEST_FORMAT_PATTERN = 80;

function takesAll(pattern: string, samples: readonly string[]): boolean {
  try {
    const expression = compilePattern(pattern);
    return samples.every((sample) => expression.test(sample));
  } catch {
    // Only a Standard Schema's pattern gets here uncompiled. It is told as it stands.
    return false;
  }
}

const LITERAL = String.raw`((?:[^\\^$.*+?()[\]{}|]|\\\W)+)`;
const AFFIXES = [
  ["starting with", new RegExp(String.raw`^\^${LITERAL}(?:\.\*)?$`)],
  ["ending with", new RegExp(String.raw`^(?:\.\*)?${LITERAL}\$$`)],
] as const;

export function describePattern(pattern: string): string {
  for (const [words, expression] of AFFIXES) {
    const literal = expression.exec(pattern)?.[1];
    if (literal) return `${words} ${JSON.stringify(literal.replace(/\\(\W)/g, "$1"))}`;
  }
  return `matching ${pattern}`;
}

/** Zod's names for what its pattern says too. */
const PATTERN_FORMATS = new Set(["starts_with", "ends_with", "includes", "regex"]);

function textWords(stated: string | undefined, pattern: string | undefined): string[] {
  const format = PATTERN_FORMATS.has(stated ?? "") ? undefined : stated;
  const spellings =
    format !== undefined && Object.hasOwn(FORMATS, format) ? FORMATS[format] : undefined;
  const named = spellings?.[0]?.[0] ?? (format && `${format} format`);
  if (pattern === undefined) return named ? [named] : [];
  const spelling = spellings?.find(([, ...samples]) => takesAll(pattern, samples));
  if (spelling && pattern.length >= SHORTEST_FORMAT_PATTERN) return [spelling[0]];
  return [spelling?.[0] ?? (format ? `${format} format` : ""), describePattern(pattern)];
}

export function describeConstraints(constraints: JsonObject = {}): string[] {
  const { format, pattern } = constraints as { format?: string; pattern?: string };
  const bounds = Object.entries(BOUNDS).map(([key, words]) => {
    const value = constraints[key];
    return value === undefined ? "" : words(value);
  });
  return [...textWords(format, pattern), ...bounds].filter(Boolean);
}
