import { expect, test } from "vitest";
import { slotwise } from "../support/command.js";
import { scratch } from "../support/helpers.js";

const NOT_PROMPTS = {
  "package.json": '{"name": "app", "dependencies": {}}',
  "compose.yaml": "services:\n  db: { image: postgres }",
  "chart/values.yaml": "{{ not yaml",
  "data.json": "[1, 2]",
  "bundle.json": '{"input": "src/a.js", "output": {"file": "b.js"}}',
  "pipeline.yaml": "input: [a, b]\noutput: [x.csv, y.csv]",
  "host.yaml": "name: db\nrole: primary\nport: 5432",
};

test("the examples have no problems", async () => {
  expect(await slotwise(".", "check prompts --strict")).toMatchObject({ status: 0, stdout: "" });
});

test("every problem of every prompt is reported in one run", async () => {
  const cases: [file: string, text: string, problems: string[]][] = [
    [
      "errors",
      "output:\n  a: { $type: strr }\n  b: { $ensrue: true }\n.excution: x",
      ["2:15 error unknown-type", "3:8 error unknown-key", "4:1 error unknown-key"],
    ],
    [
      "several",
      "a:\n  .execution: { output: { $format: jsno } }\nb:\n  .turn: x",
      ["2:36 error unknown-format", "4:3 warning old-key"],
    ],
    ["words", "sytem: You sort the mail.\nexamples: See ${INPTU}", ["1:1 warning near-slot", "2:15 warning near-slot"]],
    [
      "modeline",
      "# yaml-language-server: $schema=prompt.schema.json\ntask: '{{ x }}'",
      ["2:8 warning template-syntax"],
    ],
    [
      "renamed",
      "instruct: x\noutput: { n: int, m: 'list[int' }\n.samples: { s: { reply: { n: 1, old: 2 } } }",
      ["2:22 warning near-type", "3:25 warning unused-reply-key"],
    ],
    ["syntax", ".execution: [", ["1:14 error syntax-error"]],
    [
      "stale",
      "instruct: x\noutput: { n: int }\n.samples: { s: { reply: '{\"n\": 1.5}' } }",
      ["3:25 error stale-reply"],
    ],
    ["names", "instuct: x\noutput: { n: itn }", ["1:1 warning near-slot", "2:14 warning near-type"]],
    ["unfilled", "instruct: Hi ${a} ${b}\n.samples: { s: { args: { a: 1 } } }", ["1:19 warning unfilled-placeholder"]],
    [
      "text",
      "instruct: See ${INFO}, {{ x }}, {input}, ${ENV.KEY}",
      [
        "1:15 warning empty-pointer",
        "1:24 warning template-syntax",
        "1:33 warning copied-input",
        "1:42 warning env-placeholder",
      ],
    ],
  ];
  const folder = scratch({
    ...NOT_PROMPTS,
    ...Object.fromEntries(cases.map(([file, text]) => [`${file}.yaml`, text])),
  });
  const { status, stdout } = await slotwise(folder, "check --format json");
  const found = JSON.parse(stdout).problems.map(
    ({ file, line, column, severity, code }: any) => `${file}:${line}:${column} ${severity} ${code}`,
  );
  expect(found).toEqual(
    cases.sort().flatMap(([file, , problems]) => problems.map((problem) => `${file}.yaml:${problem}`)),
  );
  expect(status).toBe(1);
});

test("warnings fail only with --strict, and become annotations", async () => {
  const folder = scratch({ "a,b.yaml": ".request: x" });
  expect((await slotwise(folder, "check")).status).toBe(0);
  expect(await slotwise(folder, "check *.yaml --strict --format github")).toMatchObject({
    status: 1,
    stdout: "::warning file=a%2Cb.yaml,line=1,col=1,title=old-key::.request is an old name. Write .execution.\n",
  });
});

test.each([
  ["check", "There is no prompt file"],
  ["check nowhere", "nowhere was not found"],
  ["types", "There is no prompt file"],
])("%s names the cause where there is nothing to read", async (line, words) => {
  expect(await slotwise(scratch(NOT_PROMPTS), line)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(words),
  });
});
