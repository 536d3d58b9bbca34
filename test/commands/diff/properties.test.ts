import { join } from "node:path";
import fc from "fast-check";
import { createAgent, PromptError } from "slotwise";
import { nunjucksTemplates } from "slotwise/nunjucks";
import { expect, test } from "vitest";
import { repository, slotwise } from "../../support/command.js";
import { scratch, writeFiles } from "../../support/helpers.js";

/** Files by name. A `.json` file is given as its data. */
type Project = Record<string, any>;

/** Every text ends in the same word, so that one edit's lines look like another's. */
const SLOTS: Record<string, unknown> = {
  $role: "You sell old",
  $instruct: "Be brief and old",
  instruct: ["Greet ${who} as old", { $include: "rule.md" }],
  $info: { hours: "nine to old", town: "old" },
  info: { town: "old", pages: "${pages}" },
  input: "Where is old",
  notes: { $template: '{% if vip %}Bow old{% include "vip.md" %}{% else %}Nod old{% endif %}' },
  style: { $template: '{% if tone %}{% include "tones/" + tone + ".md" %}{% endif %}' },
  extra: "${extra}",
  examples: [{ input: "Say old", output: { answer: "old" } }],
  chat_history: [
    { role: "user", content: "Hi old" },
    { role: "assistant", content: "Hello old" },
  ],
  attachment: [{ file: "terms.txt" }],
  options: { seed: 1, stop: ["old"] },
  output: { answer: { $type: "str", $desc: "short and old" } },
  tools: [
    { name: "find", description: "Finds old" },
    {
      name: "claims",
      when: ["broke"],
      system: "Covers old",
      tools: [{ name: "claim", description: "Finds old" }],
    },
  ],
  ".budget": { context_tokens: 3000, trim: ["info.pages"] },
};
const ARGS = { who: "friend old", pages: ["page old"], extra: "more old" };
const SAMPLE = { input: "Hello", args: { who: "Ada", pages: [], extra: null } };
const TEXTS = {
  "rule.md": "Never old",
  "vip.md": "Smile old",
  "tones/warm.md": "Warm old",
  "terms.txt": "Terms old",
};

/** What callers might pass. Between them, they reach what the sample does not. */
const CALLS = [
  (prompt: any) => prompt,
  (prompt: any) => prompt.input("It broke").args({ vip: true, tone: "warm" }),
  (prompt: any) => prompt.instruct({ own: "step" }).info({ own: "fact" }),
  (prompt: any) => prompt.args({ pages: Array(6).fill("word ".repeat(500)) }),
];

/** Every place in the data, as its holder and its key. */
function placesIn(holder: any): [holder: any, key: string][] {
  return Object.keys(holder)
    .filter((key) => ![".samples", ".extends", "system"].includes(key) || holder.when)
    .flatMap((key): [any, string][] => [
      [holder, key],
      ...(typeof holder[key] === "object" ? placesIn(holder[key]) : []),
    ]);
}

const EDITS: Record<string, (holder: any, key: string) => void> = {
  reword(holder, key) {
    const value = holder[key];
    if (typeof value === "number") holder[key] = value * 2;
    if (typeof value === "string")
      holder[key] = value.includes("old") ? value.replace("old", "new") : `${value}s`;
  },
  remove(holder, key) {
    if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete holder[key];
  },
  moveToEnd(holder, key) {
    const value = holder[key];
    EDITS.remove?.(holder, key);
    holder[Array.isArray(holder) ? holder.length : key] = value;
  },
  changeScope(holder, key) {
    if (Array.isArray(holder)) return;
    holder[key.startsWith("$") ? key.slice(1) : `$${key}`] = holder[key];
    delete holder[key];
  },
  makeData(holder, key) {
    holder[key] = { $verbatim: holder[key] };
  },
};

const edit = fc.record({
  kind: fc.constantFrom("reword", "reword", ...Object.keys(EDITS)),
  place: fc.noBias(fc.nat(9999)),
});
const scenario = fc.record({
  homes: fc.array(fc.constantFrom("own", "own", "parent", "nowhere"), {
    minLength: 16,
    maxLength: 16,
  }),
  hasSample: fc.constantFrom(true, true, true, false),
  first: edit,
  second: edit,
});

function projectOf(homes: string[], hasSample: boolean): Project {
  const slotsIn = (home: string) =>
    Object.fromEntries(Object.entries(SLOTS).filter((_, at) => homes[at] === home));
  const own = {
    ".extends": "parent.json",
    ...slotsIn("own"),
    args: ARGS,
    ".samples": hasSample ? { s: SAMPLE } : {},
  };
  return structuredClone({
    "p.json": own,
    "parent.json": { system: "Stay old", ...slotsIn("parent") },
    ...TEXTS,
  });
}

function edited(project: Project, { kind, place }: { kind: string; place: number }): Project {
  const copy = structuredClone(project);
  const inFiles = [...placesIn(copy["p.json"]), ...placesIn(copy["parent.json"])];
  const texts = Object.keys(TEXTS).map((name): [any, string] => [copy, name]);
  const rewordable = [
    ...inFiles.filter(([holder, key]) => typeof holder[key] !== "object"),
    ...texts,
  ];
  const places = kind === "reword" ? rewordable : inFiles;
  EDITS[kind]?.(...(places[place % places.length] as [any, string]));
  return copy;
}

const filesOf = (projects: Project[]): Record<string, string> =>
  Object.fromEntries(
    projects.flatMap((project, n) =>
      Object.entries(project).map(([name, data]) => [
        `${n}/${name}`,
        name.endsWith(".json") ? JSON.stringify(data) : data,
      ]),
    ),
  );

/** The order of options means nothing to a provider. */
function withOptionsSorted(preview: string): unknown {
  const [rest, options = ""] = preview.split("=== options ===");
  return [rest, options.split("\n").sort()];
}

/** The requests of all the calls, by the library alone; `undefined` where the prompt does not work. */
function requestsOf(root: string): string | undefined {
  try {
    const prompt = createAgent({ templates: nunjucksTemplates({ root }) }).load(
      join(root, "p.json"),
    );
    return JSON.stringify(
      CALLS.map((call) => [
        call(prompt).getMessages(),
        withOptionsSorted(call(prompt).getPromptText()),
      ]),
    );
  } catch (error) {
    if (error instanceof PromptError) return undefined;
    throw error;
  }
}

test("any edit that changes some request changes the diff, also beside another edit", async () => {
  const scenarios = fc.sample(scenario, { numRuns: Number(process.env.FUZZ_RUNS ?? 80) });
  // Each scenario has two folders that start alike. One gets the first edit, and the other gets both.
  const befores = scenarios.flatMap(({ homes, hasSample }) =>
    Array(2).fill(projectOf(homes, hasSample)),
  );
  const afters = scenarios.flatMap(({ first, second }, n) => {
    const once = edited(befores[2 * n], first);
    return [once, edited(once, second)];
  });
  const original = scratch(filesOf(befores.filter((_, n) => n % 2 === 0)));
  const folder = repository(filesOf(befores));
  writeFiles(folder, filesOf(afters));
  const { changes } = JSON.parse(
    (await slotwise(folder, "diff --templates . --format json")).stdout,
  );
  const reportOf = (n: number) => {
    const {
      requests = [],
      definitions = [],
      notes = [],
    } = changes.find(({ prompt }: any) => prompt === `${n}/p.json`) ?? {};
    return [...requests, ...definitions].map(({ diff }) => diff).concat(notes);
  };

  let checked = 0;
  for (const [n, { first, second }] of scenarios.entries()) {
    const roots = [join(original, `${n}`), join(folder, `${2 * n}`), join(folder, `${2 * n + 1}`)];
    const [start, once, twice] = roots.map(requestsOf);
    const steps = [
      { from: start, to: once, earlier: [], report: reportOf(2 * n) },
      { from: once, to: twice, earlier: reportOf(2 * n), report: reportOf(2 * n + 1) },
    ];
    for (const { from, to, earlier, report } of steps) {
      if (!start || !from || !to || from === to) continue;
      checked++;
      expect(
        report,
        JSON.stringify({ first, second, before: befores[2 * n], after: afters[2 * n + 1] }),
      ).not.toEqual(earlier);
    }
  }
  expect(checked).toBeGreaterThan(scenarios.length / 2);
}, 120_000);
