import { createAgent } from "slotwise";
import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import { errorOf, scratch } from "../support/helpers.js";

test.each([
  ["instruct: Our #1 rule is honesty.", 1],
  ["instruct: #1 rule is honesty.", 1],
  ["instruct: Be kind.  #2 is honesty.", 1],
  ["instruct: Remember our\n  #1 rule.", 2],
  ["instruct:\n  - Be kind.\n  - Send them to #general.", 3],
  ["instruct:\r\n  - #1 is honesty.\r\n", 2],
  ["instruct: Start with ## Summary", 1],
  ["info:\n  colour: #ff0000", 2],
  ["output:\n  id: { $desc: as in order #12\n    }", 2],
])("%j is refused, since a comment would cut its text", (text, line) => {
  const error = errorOf(() => createAgent().load({ text }));
  expect([error.code, error.at?.line]).toEqual(["syntax-error", line]);
  expect(error.message).toContain("in quotes");
});

test.each([
  [
    "options:\n  temperature: 0 # stable\n  seed: 1 #fixed\n  model: gpt-4o #cheap\ninput: Hi",
    "Hi",
  ],
  ["output: #the reply\n  city: str # where\n  zip: int #code", '"zip": <integer'],
  ["instruct: Be kind. # tone", "Be kind."],
  ["instruct: Be kind.  #tone\n#1 is a comment\ninfo: # nothing yet", "Be kind."],
  ['instruct: "Our #1 rule" #quoted', "Our #1 rule"],
  ["instruct: |\n  Our #1 rule\n  #2 too", "Our #1 rule\n#2 too"],
  ["instruct: Write C# as in https://example.com/#style", "C# as in https://example.com/#style"],
])("%j loads", (text, sent) =>
  expect(createAgent().load({ text }).getPromptText()).toContain(sent),
);

test("check finds cut text in a folder, and warns of a comment that ends a sentence", async () => {
  const folder = scratch({
    "cut.yaml": "instruct: Our #1 rule is honesty.",
    "likely.yaml": "instruct: Start each heading with # and a space.",
    "sound.yaml": "instruct: Be kind # tone\noutput:\n  city: str # where it is.",
  });
  const { stdout, stderr } = await slotwise(folder, "check");
  expect((stdout + stderr).match(/\w+\.yaml:\d+/g)).toEqual(["cut.yaml:1", "likely.yaml:1"]);
});
