// The bounds, patterns and formats of one value, in words.

import { getOwn, type Json, type JsonObject } from "../../core/json.js";
import { compilePattern } from "../schema/patterns.js";
import { LIST_BOUNDS } from "./lists.js";

const BOUNDS: Readonly<Record<string, (value: Json) => string>> = {
  // Zod gives every integer the bounds of a safe integer, which say nothing.
  minimum: (value) => (value === Number.MIN_SAFE_INTEGER ? "" : `at least ${value}`),
  maximum: (value) => (value === Number.MAX_SAFE_INTEGER ? "" : `at most ${value}`),
  exclusiveMinimum: (value) => `above ${value}`,
  exclusiveMaximum: (value) => `below ${value}`,
  multipleOf: (value) => `a multiple of ${value}`,
  minLength: (value) => `length at least ${value}`,
  maxLength: (value) => `length at most ${value}`,
  ...LIST_BOUNDS,
  minProperties: (value) => `${value} or more keys`,
  maxProperties: (value) => `${value} or fewer keys`,
  formatMinimum: (value) => `not before ${value}`,
  formatMaximum: (value) => `not after ${value}`,
  formatExclusiveMinimum: (value) => `after ${value}`,
  formatExclusiveMaximum: (value) => `before ${value}`,
};

/** The keywords that `describeConstraints` puts into words. */
export const CONSTRAINT_KEYWORDS: readonly string[] = [...Object.keys(BOUNDS), "pattern", "format"];

/** One way to write a format. Its words are true of a pattern that matches all its samples. */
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

/**
 * Zod writes out each format as a pattern too. Those are long and add nothing to the words, so they
 * are left out. A shorter pattern is the author's own.
 */
const MIN_GENERATED_PATTERN_LENGTH = 80;

function matchesAll(pattern: string, samples: readonly string[]): boolean {
  try {
    const expression = compilePattern(pattern);
    return samples.every((sample) => expression.test(sample));
  } catch {
    // Only a Standard Schema's pattern can fail to compile here. It is shown as it stands.
    return false;
  }
}

const LITERAL = String.raw`((?:[^\\^$.*+?()[\]{}|]|\\\W)+)`;
const AFFIXES = [
  ["starting with", new RegExp(String.raw`^\^${LITERAL}(?:\.\*)?$`)],
  ["ending with", new RegExp(String.raw`^(?:\.\*)?${LITERAL}\$$`)],
] as const;

/**
 * Describes a simple pattern in words: `^ab` is `starting with "ab"`. A pattern that is more than
 * a prefix or suffix is shown.
 */
export function describePattern(pattern: string): string {
  for (const [words, expression] of AFFIXES) {
    const literal = expression.exec(pattern)?.[1];
    if (literal) return `${words} ${JSON.stringify(literal.replace(/\\(\W)/g, "$1"))}`;
  }
  return `matching ${pattern}`;
}

/** Zod's names for what its pattern says too. */
const PATTERN_FORMATS = new Set(["starts_with", "ends_with", "includes", "regex"]);

function describeFormat(format: string | undefined, pattern: string | undefined): string[] {
  if (!format || PATTERN_FORMATS.has(format))
    return pattern === undefined ? [] : [describePattern(pattern)];
  const spellings = getOwn(FORMATS, format) ?? [];
  const bareName = `${format} format`;
  if (pattern === undefined) return [spellings[0]?.[0] ?? bareName];
  const [words] = spellings.find(([, ...samples]) => matchesAll(pattern, samples)) ?? [];
  if (words && pattern.length >= MIN_GENERATED_PATTERN_LENGTH) return [words];
  return [words ?? bareName, describePattern(pattern)];
}

/** One phrase for each constraint, such as `an email address` and `length at most 80`. */
export function describeConstraints(constraints: JsonObject = {}): string[] {
  const { format, pattern } = constraints as { format?: string; pattern?: string };
  const bounds = Object.entries(BOUNDS).map(([key, describe]) => {
    const value = constraints[key];
    return value === undefined ? "" : describe(value);
  });
  return [...describeFormat(format, pattern), ...bounds].filter(Boolean);
}

/** What a Zod schema asks of the parts of a URL. JSON Schema has no keywords for this. */
export interface UrlRules {
  readonly protocol?: RegExp;
  readonly hostname?: RegExp;
}

/** Zod's own pattern for a domain name is longer than this, and says only that it is one. */
const MAX_HOST_PATTERN_LENGTH = 60;

/** For example `with a scheme matching ^https?$ and a domain name`. */
export function describeUrlRules(rules: readonly UrlRules[]): string | undefined {
  const phrases = new Set<string>();
  for (const { protocol, hostname } of rules) {
    if (protocol) phrases.add(`a scheme matching ${protocol.source}`);
    if (!hostname) continue;
    const isZodsOwn = hostname.source.length > MAX_HOST_PATTERN_LENGTH;
    phrases.add(isZodsOwn ? "a domain name" : `a host matching ${hostname.source}`);
  }
  return phrases.size > 0 ? `with ${[...phrases].join(" and ")}` : undefined;
}
