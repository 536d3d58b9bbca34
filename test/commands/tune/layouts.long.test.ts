import { describe, expect, test } from "vitest";

import { learner, OUTPUT, PROMPT, tuning } from "./support.js";

describe("the file", () => {
  const OWN = "{ input: mine, output: { hue: red } }";
  const JSON_PROMPT = { instruct: "Sort it.", output: { hue: "Literal[red, green, blue]" } };
  /** It needs both kinds of change, and the prompt's own example if there is one. */
  const demanding = (own: boolean) => (body: any) =>
    body.response_format && JSON.stringify(body).includes("mine") === own
      ? learner(body)
      : { hue: "red" };

  test.each<[string, string, string, string[], string?]>([
    [
      "a list with comments",
      "p.yaml",
      `examples: # A.\n  # B.\n  - ${OWN} # C.\n# D.\n${PROMPT}`,
      ["# A.", "# B.", "# C.", "# D.", "mine"],
    ],
    ["turns", "p.yaml", `${PROMPT}examples:\n  $turns:\n    - ${OWN} # C.`, ["# C.", "mine"]],
    ["a flow list", "p.yaml", `examples: [${OWN}]\n${PROMPT}`, ["mine"]],
    ["an empty key", "p.yaml", `examples:\n${PROMPT}`, []],
    ["an empty key with a comment", "p.yaml", `examples: # A.\n${PROMPT}`, ["# A."]],
    ["empty turns with a comment", "p.yaml", `examples:\n  $turns: # A.\n${PROMPT}`, ["# A."]],
    [
      "a comment on a block",
      "p.yaml",
      `${PROMPT}examples:\n  - input: | # A.\n      old\n    output: { hue: red }`,
      ["# A."],
    ],
    ["a comment on a text", "p.yaml", `${PROMPT}examples: | # A.\n  old`, ["# A."]],
    [
      "a long number",
      "p.yaml",
      `${PROMPT}examples:\n  - [mine, 12345678901234567890] # A.`,
      ["mine", "67890"],
    ],
    [
      "a number in JSON",
      "p.json",
      `{"examples": [{"input": ["mine", 1.50], "output": {"hue": "red"}}], "output": ${JSON.stringify(JSON_PROMPT.output)}}`,
      ["mine", "1.50"],
    ],
    [
      "a parent's examples and output",
      "p.yaml",
      ".extends: base.yaml\n",
      ["mine", "output.$native: true"],
    ],
    [
      "the agent's output",
      "p.yaml",
      `.agent:\n${PROMPT.replace(/^(?=.)/gm, "    ")}`,
      ["\n      $native: true"],
    ],
    [
      "a block",
      "p.yaml",
      `.execution:\n${`${PROMPT}examples: [${OWN}]`.replace(/^/gm, "  ")}`,
      ["mine"],
    ],
    ["a last text without a line end", "p.yaml", `${OUTPUT}instruct: |\n  Sort it.`, []],
    [
      "a flow output",
      "p.yaml",
      'instruct: Sort it.\noutput: { hue: "Literal[red, green, blue]", $native: false }',
      ["$native: true }"],
    ],
    [
      "anchors that another prompt shares",
      "p.yaml",
      `a:\n  instruct: A.\n  examples: &e [${OWN}]\n  output: &o { hue: "Literal[red, green, blue]" }\nb:\n  instruct: B.\n  examples: *e\n  output: *o\nc:\n  instruct: C.\n`,
      [
        `&e [${OWN}]\n  output: &o { hue: "Literal[red, green, blue]" }\n`,
        "mine",
        "\nc:\n  instruct: C.\n",
      ],
      "--key b",
    ],
    ["JSON", "p.json", JSON.stringify(JSON_PROMPT, undefined, "\t"), ['\t\t"$native": true']],
    [
      "JSON5",
      "p.json5",
      `// Top.\n{ instruct: 'Sort it.', examples: [{ input: 'mine', output: { hue: 'red' } }], output: ${JSON.stringify(JSON_PROMPT.output)}, /* End. */ }`,
      ["// Top.", "/* End. */", "mine"],
    ],
  ])("may have %s", async (_name, file, text, kept, key = "") => {
    const base = `${PROMPT}examples: [${OWN}]\n`;
    const { report, read } = await tuning(
      { [file]: text, "base.yaml": base },
      demanding(kept.includes("mine")),
    );
    expect(await report(`--write ${key}`.trim(), file)).toMatchObject({ written: true, score: 1 });
    for (const part of kept) expect(read(file)).toContain(part);
    expect(read("base.yaml")).toBe(base);
  });
});
