// `auto` asks for JSON, and also reads the sections that suit the shape.
import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { expectSameStreamed, outcome, write } from "../support/replies.js";

const auto = (shape: any) => createAgent().output(shape, { format: "auto" });
const TEXTS = { title: "str", body: "str" };
const MIXED = { body: "str", meta: { body: "str" } };
const LEADS = [
  "",
  '<think>hm {"body": 1}</think>\n',
  "Here it is [as asked]:\n\n",
  "# Result {final}\n",
];

test.each<[string, any, any]>([
  ["xml_field", TEXTS, { title: "Real", body: '{"title": "INNER"}' }],
  ["hybrid", MIXED, { body: "Real", meta: { body: "INNER" } }],
  ["json", TEXTS, { title: "Real", body: "<field name='title'>INNER</field>" }],
  ["json", MIXED, { body: "\n### body\nINNER", meta: { body: "x" } }],
])("a reply in %s is not taken for what its values hold", (format, shape, data) => {
  for (const lead of LEADS) {
    const reply = lead + write(format, data);
    expect(outcome(auto(shape).parse(reply)), reply).toEqual({ data });
    for (const size of [1, 7])
      expect(expectSameStreamed(auto(shape), reply, [size]).events).not.toContainEqual({
        type: "reset",
      });
  }
});

test.each(["## Summary\n", "## Summary\nThe ticket is fine.\n\n", "### Answer\n"])(
  "JSON under %j is the answer",
  (heading) => {
    const data = { summary: "ok", score: 3 };
    const reply = `${heading}\`\`\`json\n${JSON.stringify(data)}\n\`\`\``;
    const draft = auto({ summary: "str", score: "int" });
    expect(outcome(draft.parse(reply))).toEqual({ data });
    expectSameStreamed(draft, reply, [3]);
  },
);

test.each<[string, any]>([
  ["xml_field", TEXTS],
  ["hybrid", MIXED],
  ["json", MIXED],
])("a reply in %s streams in pieces", (format, shape) => {
  const { early } = expectSameStreamed(
    auto(shape),
    write(format, { body: "word ".repeat(40).trim() }),
    [10],
  );
  expect(early.filter(({ type }: any) => type === "delta").length).toBeGreaterThan(5);
});
