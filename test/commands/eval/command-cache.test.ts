import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, repository, slotwise } from "../../support/command.js";
import { scratch } from "../../support/helpers.js";

const STREAM =
  'async *stream() { yield { type: "text", text: process.env.REPLY }; yield { type: "finish", finishReason: "stop" }; }';
const FILES = {
  "p.yaml": "instruct: Name the capital.\n",
  "c.jsonl": '{"input":"France","expect":"Paris"}\n',
  "m.mjs": `export default { id: "m", ${STREAM} };`,
  "named.mjs": `if (!process.env.REPLY) throw new Error("No key."); export default { id: process.env.REPLY, ${STREAM} };`,
};
const EVAL = "eval p.yaml --cases c.jsonl --format json";
const BATCH = "run p.yaml --inputs c.jsonl --out out.jsonl";

const runWith = (folder: string, line: string, REPLY?: string) =>
  slotwise(folder, line, { env: { REPLY } });

async function gotFrom(folder: string, flags: string, reply?: string) {
  const { stdout, stderr } = await runWith(folder, `${EVAL} ${flags}`, reply);
  return stdout === "" ? stderr : JSON.parse(stdout).rows[0].got;
}

test("each model that a file exports has its own replies, and offline the file needs no key", async () => {
  const folder = scratch(FILES);
  const got = (flags: string, reply?: string) =>
    gotFrom(folder, `--model-file named.mjs${flags}`, reply);
  expect(await got("", "Paris")).toBe("Paris");
  expect(await got(" --offline")).toBe("Paris");
  expect(await got(" --offline", "Lyon")).toContain("lacks 1");
  expect(await got("", "Lyon")).toBe("Lyon");
  expect(await got(" --offline")).toContain("replies of 2 models");
});

test.each([
  ["--model-file m.mjs", "37483d99a365c9a5da2cf702c4dfccb7", "4323b170d38ebecc1e23ced3e3d98a12"],
  [
    "--base-url http://model.invalid/v1 --model m",
    "03b3352761d2f01001ed30d24441fcfc",
    "60b891646be390b728e5d37bdd6ba6dc",
  ],
])(
  "a reply that an earlier release recorded with %s is replayed offline",
  async (flags, key, check) => {
    const entry = `{"v":1,"check":"${check}","events":[{"type":"text","text":"Paris"},{"type":"finish","finishReason":"stop"}]}\n`;
    const folder = scratch({ ...FILES, [`.slotwise/cache/${key}.json`]: entry });
    expect(await gotFrom(folder, `${flags} --offline`)).toBe("Paris");
  },
);

test.each([
  ["its folder is there already", { ".slotwise/notes.md": "" }, "", ""],
  ["it is named", {}, " --cache ./.slotwise/cache/", ""],
  [
    "other files are ignored there",
    { ".slotwise/.gitignore": "*.log" },
    "",
    " M .slotwise/.gitignore\n",
  ],
])("git ignores the default cache where %s", async (_name, files, flags, status) => {
  const folder = repository({ ...FILES, ...files });
  expect(await gotFrom(folder, `--model-file m.mjs${flags}`, "Paris")).toBe("Paris");
  expect(git(folder, "status", "--porcelain")).toBe(status);
});

test("a batch does not resume on another model of the same file", async () => {
  const folder = scratch(FILES);
  await runWith(folder, `${BATCH} --model-file named.mjs`, "Paris");
  expect((await runWith(folder, `${BATCH} --model-file named.mjs`, "Lyon")).stderr).toContain(
    "--allow-mixed",
  );
});

test("a batch of an earlier release, which knew less of its model, resumes", async () => {
  const stored =
    '{"v":1,"row":1,"ok":true,"data":"Paris","attempts":1,"usage":{"inputTokens":0,"outputTokens":0},"fingerprint":"0b880a33","setup":"d1142729"}\n';
  const folder = scratch({
    ...FILES,
    "c.jsonl": `${FILES["c.jsonl"]}{"input":"Peru"}\n`,
    "out.jsonl": stored,
  });
  expect((await runWith(folder, `${BATCH} --model-file m.mjs`, "Lima")).stderr).toContain(
    "2 succeeded",
  );
  expect(readFileSync(join(folder, "out.jsonl"), "utf8").match(/Paris|Lima/g)).toEqual([
    "Paris",
    "Lima",
  ]);
});
