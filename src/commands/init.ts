// The first prompt that `slotwise init` writes, its cases, and the config.

export const STARTER_PROMPT = "triage.yaml";
const STARTER_CASES = "triage.cases.csv";

const promptText = (schema: string): string => `# yaml-language-server: $schema=${schema}
.meta:
  version: "1"
  description: Sorts a message from a customer.

role: You sort the messages that customers send about \${product}.
instruct: Say what kind of message this is, and whether it is urgent.
# A default for the placeholder. Code gives another with args(), and the command line with --set.
args:
  product: Acme Notes
options:
  temperature: 0

output:
  kind:
    $type: Literal[bug, billing, idea]
    $ensure: true
  urgent:
    $type: bool
    $desc: whether the customer cannot work until it is solved
    $ensure: true

# Sent as earlier turns of the conversation.
examples:
  $turns:
    - input: My receipt shows the wrong company name.
      output: { kind: billing, urgent: false }
    - input: Every note opens blank since this morning, so I am stuck.
      output: { kind: bug, urgent: true }
    - input: It would be nice to pin a note to the top.
      output: { kind: idea, urgent: false }
    - input: The word count is off by one.
      output: { kind: bug, urgent: false }
    - input: You locked our account over a failed payment, and we cannot work.
      output: { kind: billing, urgent: true }

# Samples are for preview, check and diff, and cases for eval. Neither is ever sent.
# A model wrote these samples, examples and cases, and their labels. Replace them with your own.
.samples:
  crash:
    input: The app closes as soon as I start it, and I need my notes for a talk today.
    reply: '{"kind": "bug", "urgent": true}'
    expect: { kind: bug, urgent: true }
  invoice:
    input: Where can I download last month's invoice?
    reply: '{"kind": "billing", "urgent": false}'
    expect: { kind: billing, urgent: false }
.cases: ./${STARTER_CASES}
`;

const CASES = `id,input,kind,urgent
1,Search misses words that have an accent.,bug,false
2,I was billed for a year but chose the monthly plan.,billing,false
3,Could you add a way to draw in a note?,idea,false
4,Saving fails with an error every time. I cannot do anything.,bug,true
5,"Our card expired, the workspace is frozen, and the team is waiting.",billing,true
6,Please let me sort notes by colour.,idea,false
7,The cursor jumps to the top when I paste a table.,bug,false
8,Can I get a refund for the seat that nobody used?,billing,false
9,A calendar view would suit the way I plan.,idea,false
10,"Since the update I only see a white screen, so my work has stopped.",bug,true
11,Why did the price go up by two euros?,billing,false
12,Have you thought of templates for meeting notes?,idea,false
13,Printing cuts off the last line of each page.,bug,false
14,"I paid yesterday, yet it still says ""payment overdue"" and will not let me in.",billing,true
15,I wish I could record my voice into a note.,idea,false
16,None of us can sign in. The page just keeps loading.,bug,true
17,Please put our tax number on future invoices.,billing,false
18,Reminders that repeat each week would be a great help.,idea,false
19,The icon of the tablet app is upside down.,bug,false
20,The renewal was declined and all notes are read-only. We cannot go on.,billing,true
21,How about a shortcut for making a checklist?,idea,false
22,Sync wiped the project that I must hand in within the hour.,bug,true
23,There are two charges from you on my bank statement.,billing,false
24,I would love to share one note without sharing its folder.,idea,false
`;

/** The files by name. `schema` is the path from their folder to the editor's schema. */
export function starterFiles(schema: string): Record<string, string> {
  return { [STARTER_PROMPT]: promptText(schema), [STARTER_CASES]: CASES };
}

/** `folder` holds the prompts, and is relative to the config. */
export function starterConfig(schema: string, folder: string): string {
  // The whole project also has files such as package.json, so there each file is judged by its keys.
  const prompts =
    folder === ""
      ? ""
      : `# Every YAML and JSON file in here is a prompt, except the parents, schemas and cases of exclude.
prompts: [${JSON.stringify(folder)}]
exclude: [${JSON.stringify(`${folder}/shared`)}, "**/*.cases.*", "**/*.schema.json"]
`;
  return `# yaml-language-server: $schema=${schema}
${prompts}build: src/prompts.ts

defaultModel: local
models:
  # Ollama's address. Any server that speaks Chat Completions will do.
  local:
    baseURL: http://localhost:11434/v1
    model: qwen3:8b
  # hosted:
  #   baseURL: https://models.example.com/v1
  #   model: some-model
  #   apiKeyEnv: MODEL_KEY # from the environment, or from .env beside this file
  #   price: { input: 0.3, output: 1.2 } # for a million tokens
`;
}
