// slotwise beside the libraries that do the same job. Each pair must agree before it is timed.
import { deepStrictEqual } from "node:assert";
import { gzipSync } from "node:zlib";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { ChatPromptTemplate, MessagesPlaceholder } from "@langchain/core/prompts";
import { JSONParser } from "@streamparser/json";
import { Ajv } from "ajv";
import { Dotprompt } from "dotprompt";
import { buildSync } from "esbuild";
import { jsonrepair } from "jsonrepair";
import { createAgent } from "slotwise";
import { compare, median, node, report, reportRatio } from "./measure.mjs";
import { chunked, dataOf, draftFor, loosened, RECORDS_SCHEMA, streamed } from "./replies.mjs";

/** Five conditions. The arguments go through all 32 outcomes, so no request repeats the last. */
async function renderConditions(textsOf, ticket) {
  const steps = [
    { $if: "city", $then: "Prefer shops in ${city}." },
    { $if: { mode: "thorough" }, $then: "Write about 800 words.", $else: "Write one paragraph." },
    { $if: "vip", $then: "Thank them for their loyalty." },
    { $if: "language", $then: "Reply in ${language}." },
    { $if: "urgent", $then: "Lead with the fix.", $else: "Explain the cause first." },
  ];
  const file = { role: "You answer tickets.", instruct: ["Answer the ticket.", ...steps] };
  const prompt = createAgent().load({ text: JSON.stringify(file) });
  const compiled = await new Dotprompt().compile(
    `{{role "system"}}You answer tickets.{{role "user"}}[INSTRUCT]:\n- Answer the ticket.` +
      "{{#if city}}\n- Prefer shops in {{city}}.{{/if}}" +
      '\n- {{#ifEquals mode "thorough"}}Write about 800 words.{{else}}Write one paragraph.{{/ifEquals}}' +
      "{{#if vip}}\n- Thank them for their loyalty.{{/if}}" +
      "{{#if language}}\n- Reply in {{language}}.{{/if}}" +
      "\n- {{#if urgent}}Lead with the fix.{{else}}Explain the cause first.{{/if}}" +
      "\n\n[INPUT]:\n{{ticket}}",
  );
  const outcomes = Array.from({ length: 32 }, (_, bits) => ({
    city: bits & 1 ? "Oslo" : "",
    mode: bits & 2 ? "thorough" : "fast",
    vip: Boolean(bits & 4),
    language: bits & 8 ? "French" : "",
    urgent: Boolean(bits & 16),
  }));
  const ours = (args, text) => prompt.args(args).input(text).getMessages();
  const theirs = (args, text) => compiled({ input: { ...args, ticket: text } });
  for (const args of outcomes)
    deepStrictEqual(textsOf((await theirs(args, "x")).messages), textsOf(ours(args, "x")));
  let turn = 0;
  const nextArgs = () => outcomes[turn++ % outcomes.length];
  reportRatio(
    "render with five conditions, to Dotprompt",
    await compare(
      () => ours(nextArgs(), ticket()),
      () => theirs(nextArgs(), ticket()),
      200,
    ),
    1,
  );
}

export async function render() {
  const draft = createAgent()
    .loadYamlPrompt("prompts/triage.yaml", { mappings: { plan: "team" } })
    .createExecution();
  const [system, user] = draft
    .input("TICKET")
    .getMessages()
    .map(({ content }) => content);
  const textsOf = (messages) =>
    messages.map(({ content }) => (typeof content === "string" ? content : content[0].text));
  let count = 0;
  const ticket = () => `Ticket ${count++}: nobody in our EU offices can log in.`;

  const compiled = await new Dotprompt().compile(
    `{{role "system"}}${system}{{role "user"}}${user.replace("TICKET", "{{ticket}}")}`,
  );
  deepStrictEqual(
    textsOf((await compiled({ input: { ticket: "x" } })).messages),
    textsOf(draft.input("x").getMessages()),
  );
  reportRatio(
    "render, to Dotprompt",
    await compare(
      () => draft.input(ticket()).getMessages(),
      () => compiled({ input: { ticket: ticket() } }),
      200,
    ),
    1,
  );

  await renderConditions(textsOf, ticket);

  const history = Array.from({ length: 100 }, (_, turn) => ({
    role: turn % 2 ? "assistant" : "user",
    content: `Message ${turn}.`,
  }));
  const chat = draft.chatHistory(history);
  const escaped = (text) => text.replace(/[{}]/g, "$&$&").replace("TICKET", "{ticket}");
  const template = ChatPromptTemplate.fromMessages([
    ["system", escaped(system)],
    new MessagesPlaceholder("history"),
    ["human", escaped(user)],
  ]);
  const theirs = history.map(({ role, content }) =>
    role === "user" ? new HumanMessage(content) : new AIMessage(content),
  );
  const format = (text) => template.formatMessages({ history: theirs, ticket: text });
  deepStrictEqual(textsOf(await format("x")), textsOf(chat.input("x").getMessages()));
  reportRatio(
    "render with 100 history messages, to LangChain",
    await compare(
      () => chat.input(ticket()).getMessages(),
      () => format(ticket()),
      200,
    ),
    1,
  );
}

export async function parse() {
  const [draft, data, check] = [
    draftFor("records"),
    dataOf("records", 100_000),
    new Ajv().compile(RECORDS_SCHEMA),
  ];
  const json = JSON.stringify(data);
  const checked = (text) => {
    const value = JSON.parse(text);
    return check(value) && value;
  };
  const loose = loosened(json);
  const rows = [
    ["parse 100 KB, to JSON.parse and ajv", json, () => checked(json), 1.5],
    [
      "parse 100 KB in a fence, to JSON.parse and ajv",
      `\`\`\`json\n${json}\n\`\`\``,
      () => checked(json),
      1.5,
    ],
    ["parse 100 KB with slips, to jsonrepair and ajv", loose, () => checked(jsonrepair(loose)), 1],
  ];
  for (const [name, reply, theirs, target] of rows) {
    deepStrictEqual([draft.parse(reply).data, theirs()], [data, data]);
    reportRatio(name, await compare(() => draft.parse(reply), theirs), target);
  }
}

export async function stream() {
  for (const kind of ["records", "text"]) {
    const [draft, data] = [draftFor(kind), dataOf(kind, 100_000)];
    const chunks = chunked(JSON.stringify(data));
    const theirs = () => {
      let last;
      const parser = new JSONParser({ emitPartialTokens: true, emitPartialValues: true });
      parser.onValue = ({ value }) => (last = value);
      for (const chunk of chunks) parser.write(chunk);
      return last;
    };
    deepStrictEqual([streamed(draft, chunks), theirs()], [data, data]);
    reportRatio(
      `stream 100 KB of ${kind}, to @streamparser/json`,
      await compare(() => streamed(draft, chunks), theirs),
      1,
    );
  }
}

export function startup() {
  const timeOf = (name) =>
    Number(
      node([
        "--input-type=module",
        "-e",
        `const start = performance.now(); await import("${name}"); console.log(String(performance.now() - start))`,
      ]).stdout,
    );
  for (const name of ["slotwise", "slotwise/runtime"]) {
    const rounds = Array.from({ length: 15 }, () => [timeOf(name), timeOf("dotprompt")]);
    const [ours, theirs, ratio] = [([a]) => a, ([, b]) => b, ([a, b]) => a / b].map((pick) =>
      median(rounds.map(pick)),
    );
    reportRatio(`import ${name} in a fresh process, to Dotprompt`, { ours, theirs, ratio });
  }
  report("KB of a built prompt with runtime and openai, gzipped", bundleBytes() / 1000);
}

function bundleBytes() {
  node(["dist/cli.js", "build", "prompts/triage.yaml", "--out", ".cache/bench-prompts.ts"]);
  const contents = `import { createAgent } from "slotwise/runtime";
    import { openaiCompatible } from "slotwise/openai";
    import { triage } from "./.cache/bench-prompts.ts";
    export const ask = (options, text) => createAgent({ model: openaiCompatible(options) }).load(triage).input(text).start();`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    tsconfigRaw: {},
    logLevel: "error",
  });
  return gzipSync(outputFiles[0].contents).length;
}
