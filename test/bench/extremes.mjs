// The largest input that each limit allows, and floods of markers.
import { ok, throws } from "node:assert";
import { createAgent, image } from "slotwise";
import { report } from "./measure.mjs";
import { dataOf, draftFor, FORMATS, loosened, written } from "./replies.mjs";

const MB = 1024 * 1024;
const MARKERS = [
  "[",
  "{",
  "]",
  "`",
  "```\n",
  '"',
  "'",
  "\\",
  "<",
  "<think>",
  "</think>",
  "<output>",
  "</output>",
  '<field name="items">',
  "</field>",
  "<b>",
  "```json\n[",
  "### items\n",
  "<<<BEGIN YAML>>>\n",
  "<<<END YAML>>>\n",
  '{"items":',
  "{}",
  "[1]",
  "- ",
  "items:\n",
  "\n",
  " ",
];

function secondsFor(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

function streamedIn(size, draft, reply) {
  const parser = draft.createStreamParser();
  for (let at = 0; at < reply.length; at += size) parser.push(reply.slice(at, at + size));
  return parser.end();
}

export function extremes() {
  for (const [name, read] of [
    ["whole", (draft, flood) => draft.parse(flood)],
    ["streamed", (draft, flood) => streamedIn(64, draft, flood)],
  ]) {
    const times = FORMATS.flatMap((format) =>
      MARKERS.map((marker) => [
        secondsFor(() =>
          ok(!read(draftFor("records", format), marker.repeat(MB / marker.length)).ok),
        ),
        `${format}, ${JSON.stringify(marker)}`,
      ]),
    ).sort(([a], [b]) => b - a);
    report(`seconds to refuse the slowest 1 MB flood, ${name}`, times[0][0], 1, times[0][1]);
  }

  for (const format of FORMATS) {
    const reply = written(
      format,
      dataOf("records", (format === "yaml_literal" ? 11.5 : 14.5) * MB),
    );
    const size = `${(reply.length / MB).toFixed(1)} MB`;
    report(
      `seconds to parse and stream ${size} of ${format}`,
      secondsFor(() =>
        ok(
          draftFor("records", format).parse(reply).ok &&
            streamedIn(64, draftFor("records", format), reply).ok,
        ),
      ),
      30,
    );
  }

  const jobs = {
    "parse 15 MB of JSON with slips": () =>
      ok(draftFor("records").parse(loosened(JSON.stringify(dataOf("records", 13.5 * MB)))).ok),
    "load 100,000 small YAML records": () =>
      createAgent()
        .loadYamlPrompt(`input:\n${"  - a: some\n    b: 1234\n".repeat(100_000)}`)
        .getMessages(),
    "load 90,000 small JSON records": () =>
      createAgent()
        .loadJsonPrompt(`{input: [${'{"a": "some", "b": 123},'.repeat(90_000)}]}`)
        .getMessages(),
    "refuse 4 MB of YAML faults": () =>
      throws(() => createAgent().loadYamlPrompt(`input: [${"'a' ".repeat(MB - 3)}]`), {
        code: "syntax-error",
      }),
    "load 4 MB of placeholders": () =>
      createAgent()
        .loadYamlPrompt(`instruct: ${"${a} ".repeat(MB / 1.26)}`)
        .args({ a: 1 })
        .getMessages(),
    "load 100,000 slots": () =>
      createAgent()
        .loadYamlPrompt(
          Array.from({ length: 100_000 }, (_, n) => `s${n}: a\ninfo.k${n}: b`).join("\n"),
        )
        .getMessages(),
    "attach 32 MB": () =>
      createAgent()
        .attachment(image(new Uint8Array(32 * MB), { mediaType: "image/png" }))
        .getPromptText(),
  };
  for (const [name, work] of Object.entries(jobs))
    report(`seconds to ${name}`, secondsFor(work), 30);
}
