// Every single slip of punctuation in four small JSON replies: how many are read right, refused, and read wrongly.
// BASELINE=path/to/dist/index.js adds another build of slotwise to the table.
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import Ajv from "ajv";
import { jsonrepair } from "jsonrepair";
import * as slotwise from "slotwise";

const MARKS = [...'{}[],:"'];
const [TEXT, INTEGER, BOOLEAN] = ["string", "integer", "boolean"].map((type) => ({ type }));
const list = (items) => ({ type: "array", items });
const object = (properties) => ({ type: "object", properties });

/** No field is required, so that a lost one is not caught by its absence. */
const REPLIES = [
  [object({ items: list(object({ n: INTEGER })) }), '{"items":[{"n":1},{"n":2},{"n":3}]}'],
  [
    object({ title: TEXT, tags: list(TEXT), urgent: BOOLEAN }),
    '{"title": "Door stuck, again", "tags": ["lift", "floor 3"], "urgent": true}',
  ],
  [
    object({ owner: object({ name: TEXT, age: INTEGER }), grid: list(list(INTEGER)) }),
    '{"owner": {"name": "Rex", "age": 3}, "grid": [[1, 2], [3]]}',
  ],
  [
    list(object({ question: TEXT, answer: TEXT })),
    JSON.stringify(
      [{ question: "Who built it?", answer: 'She said "me".' }, { question: "How tall?" }],
      undefined,
      2,
    ),
  ],
];

/** Each mark of the syntax is dropped, replaced by another, or has one put before it. Valid JSON is no slip. */
function slipsOf(reply) {
  const places = [...reply.matchAll(/"(?:[^"\\]|\\.)*"|[{}[\],:]/g)].flatMap(
    ({ 0: token, index }) => [index, index + token.length - 1],
  );
  const slipped = places.flatMap((at) =>
    ["", ...MARKS].flatMap((mark) =>
      [0, 1].map((length) => reply.slice(0, at) + mark + reply.slice(at + length)),
    ),
  );
  return [...new Set(slipped)].filter((text) => attempt(() => JSON.parse(text)) === undefined);
}

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const withSlotwise =
  ({ createAgent, jsonSchema }) =>
  (schema) => {
    const draft = createAgent().output(jsonSchema(schema));
    return (text) => draft.parse(text).data;
  };

/** Unknown keys are dropped, as slotwise drops them. */
function withJsonrepair(schema) {
  const check = new Ajv({ removeAdditional: "all" }).compile(schema);
  return (text) => {
    const value = attempt(() => JSON.parse(jsonrepair(text)));
    return check(value) ? value : undefined;
  };
}

export async function slips() {
  const readers = { slotwise: withSlotwise(slotwise), "jsonrepair and ajv": withJsonrepair };
  if (process.env.BASELINE)
    readers.baseline = withSlotwise(await import(pathToFileURL(process.env.BASELINE).href));
  const table = {};
  for (const [name, readerFor] of Object.entries(readers)) {
    const counts = { slips: 0, right: 0, refused: 0, wrong: 0 };
    for (const [schema, reply] of REPLIES) {
      const read = readerFor(schema);
      for (const slip of slipsOf(reply)) {
        const value = read(slip);
        counts.slips++;
        counts[
          value === undefined
            ? "refused"
            : isDeepStrictEqual(value, JSON.parse(reply))
              ? "right"
              : "wrong"
        ]++;
      }
    }
    table[name] = counts;
  }
  console.table(table);
  if (table.slotwise.wrong > 0) process.exitCode = 1;
}
