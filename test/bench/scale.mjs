// How time and memory grow with the input.
import { deepStrictEqual } from "node:assert";
import { createAgent, jsonSchema } from "slotwise";
import { compare, report } from "./measure.mjs";
import { chunked, dataOf, draftFor, FORMATS, loosened, streamed, written } from "./replies.mjs";

const MB = 1024 * 1024;

function heapAfterCollection() {
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** The heap that the result of some work holds on to, averaged over several. */
function heldBy(work) {
  const before = heapAfterCollection();
  const kept = Array.from({ length: 5 }, work);
  return (heapAfterCollection() - before) / kept.length;
}

function jobsAt(bytes) {
  const history = Array.from({ length: bytes / 1000 }, () => ({
    role: "user",
    content: "Earlier.",
  }));
  const [chat, text] = [
    createAgent().instruct("Sum it up.").chatHistory(history),
    dataOf("text", bytes).text,
  ];
  const loose = loosened(JSON.stringify(dataOf("records", bytes)));
  const jobs = new Map([
    ["render", () => chat.input(text).getMessages()],
    ["parse json with slips", () => draftFor("records").parse(loose)],
  ]);
  for (const format of FORMATS) {
    for (const kind of ["records", "text"]) {
      const [draft, data] = [draftFor(kind, format), dataOf(kind, bytes)];
      const reply = written(format, data);
      const chunks = chunked(reply);
      deepStrictEqual([draft.parse(reply).data, streamed(draft, chunks)], [data, data]);
      jobs.set(`parse ${format} ${kind}`, () => draft.parse(reply));
      jobs.set(`stream ${format} ${kind}`, () => {
        const parser = draft.createStreamParser();
        for (const chunk of chunks) parser.push(chunk);
        return [parser, parser.end()];
      });
    }
  }
  return jobs;
}

export async function tenfold() {
  const [small, large] = [jobsAt(100_000), jobsAt(1_000_000)];
  for (const [name, work] of large) {
    const { ratio } = await compare(work, small.get(name));
    // Below this, the collector's noise is more than what is held.
    const [more, less] = [work, small.get(name)].map((job) => Math.max(heldBy(job), 100_000));
    report(
      `10 times the size: ${name}`,
      Math.max(ratio, more / less),
      15,
      `time ${ratio.toFixed(1)}, memory ${(more / less).toFixed(1)}`,
    );
  }
}

export function heap() {
  const shapes = {
    "field notation": [100_000, (n) => ({ [`field${n}`]: "int" })],
    "JSON Schema": [
      100_000,
      (n) => jsonSchema({ type: "object", properties: { [`field${n}`]: { type: "integer" } } }),
    ],
  };
  for (const [name, [count, shapeOf]] of Object.entries(shapes)) {
    const agent = createAgent();
    let start = 0;
    for (let n = 0; n < count; n++) {
      if (n === count / 10) start = heapAfterCollection();
      const draft = agent.input("x").output(shapeOf(n));
      deepStrictEqual([draft.getMessages().length, draft.parse(`{"field${n}": 1}`).ok], [1, true]);
    }
    report(`MB gained over 100,000 new shapes: ${name}`, (heapAfterCollection() - start) / MB, 2);
  }
}
