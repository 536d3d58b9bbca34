// `auto` asks for JSON and reads JSON.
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

test.each<[string, any, object]>([
  ["xml_field", TEXTS, { title: "x", body: "y" }],
  ["hybrid", { a: "str", b: ["int"] }, { a: "x", b: [1, 2] }],
])("a reply in %s is refused, and read once that format is named", (format, shape, data) => {
  const named = (name: any) => createAgent().output(shape, { format: name });
  const reply = write(format, data);
  expect(auto(shape).getMessages()).toEqual(named("json").getMessages());
  expect(auto(shape).parse(reply).ok).toBe(false);
  expect(outcome(named(format).parse(reply))).toEqual({ data });
});

test("a reply streams in pieces", () => {
  const reply = write("json", { body: "word ".repeat(40).trim() });
  const { early } = expectSameStreamed(auto(MIXED), reply, [10]);
  expect(early.filter(({ type }: any) => type === "delta").length).toBeGreaterThan(5);
});
