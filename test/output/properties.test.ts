import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { createAgent } from "slotwise";
import { describe, expect, test } from "vitest";
import { expectSameStreamed, FORMATS, outcome, write } from "../support/replies.js";
import { hardText, MARKERS, MARKS, shapeAndData, textOf } from "../support/shapes.js";
import { isWrittenFormOf, slipsOf } from "../support/slips.js";

const ALL = [...MARKS, "“", "”", ...MARKERS];
const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });

/** Without quotes, these are another type or an echo of the instructions. */
const NEEDS_QUOTES =
  /^(?:null|true|string|text|str|int|any|-?\d[\d.e]*|<\w+>|\.\.\.|…|)$|^[[\]{}`"]|^<!--|```|~~~|[\]}]$/;

/** Text that the format can hold. A section loses the blank space around it, and cannot hold its own markers. */
function textFor(format: string) {
  if (format === "json")
    return fc.oneof(textOf(ALL), fc.string({ unit: "grapheme" })).filter((text) => text !== "...");
  const free = fc.oneof(textOf([...MARKS, "“", "”"]), fc.string({ unit: "grapheme" }));
  return free.map((text) => text.trim()).filter((text) => !NEEDS_QUOTES.test(text));
}

describe.each(FORMATS)("%s", (format) => {
  const reading = (shape: any) => createAgent().output(shape, { format });
  const replies = (text: fc.Arbitrary<string>) =>
    shapeAndData(text, format === "json").map((typed) => ({
      ...typed,
      reply: write(format, typed.data),
    }));

  test("what is written is read back, in any chunks, and the live view ends on it without a reset", () => {
    fc.assert(
      fc.property(replies(textFor(format)), sizes, ({ shape, data, reply }, chunkSizes) => {
        expect(outcome(reading(shape).parse(reply))).toEqual({ data });
        const { events } = expectSameStreamed(reading(shape), reply, chunkSizes);
        // Quotes, # and a stand-in such as "<word>" can mislead until more arrives.
        if (!/["“”#]|<[^<>]*>/.test(JSON.stringify(data).replace(/(?<!\\)"/g, "")))
          expect(events).not.toContainEqual({ type: "reset" });
      }),
    );
  });

  test("one slip of syntax gives the value or an error, never another value", () => {
    const picks = fc.array(fc.nat(), { minLength: 12, maxLength: 12 });
    const outcomes = new Set<boolean>();
    fc.assert(
      fc.property(replies(hardText), picks, ({ shape, data, reply }, indexes) => {
        const execution = reading(shape);
        const isRightOrRefused = (text: string) => {
          const result = execution.parse(text);
          outcomes.add(result.ok);
          return (
            !result.ok ||
            isDeepStrictEqual(result.data, data) ||
            isWrittenFormOf(format, text, result.data)
          );
        };
        expect(isRightOrRefused(reply), reply).toBe(true);
        // A value that the format cannot tell from another, such as the text "12" without a type, has no slips of its own.
        if (!isDeepStrictEqual(outcome(execution.parse(reply)), { data })) return;
        const slips = slipsOf(format, reply, data as object);
        for (const slip of indexes.map((index) => slips[index % slips.length]!))
          expect(isRightOrRefused(slip), `slipped: ${slip}`).toBe(true);
      }),
    );
    expect(outcomes.size).toBe(2);
  });

  test.runIf(["json", "xml_field", "yaml_literal"].includes(format))(
    "no cut-off prefix gives another value",
    () => {
      fc.assert(
        fc.property(replies(textFor(format)), fc.nat(), ({ shape, data, reply }, start) => {
          const execution = reading(shape);
          for (let step = 0; step < 60; step++) {
            const prefix = reply.slice(0, (start + step) % reply.length);
            const result = execution.parse(prefix);
            if (result.ok) expect(result.data, prefix).toEqual(data);
          }
        }),
      );
    },
  );

  test("random damage never throws, and the live view ends on the result", () => {
    const edit = fc.tuple(fc.nat(), fc.nat(4), fc.constantFrom("", ...ALL));
    const edits = fc.array(edit, { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(replies(hardText), edits, sizes, ({ shape, reply }, damage, chunkSizes) => {
        const damaged = damage.reduce((text, [place, length, mark]) => {
          const at = place % (text.length + 1);
          return text.slice(0, at) + mark + text.slice(at + length);
        }, reply);
        expectSameStreamed(reading(shape), damaged, chunkSizes);
      }),
    );
  });
});

test("valid JSON reads the same on the tolerant path as on the fast one, under any shape", () => {
  const text = fc.oneof(hardText, textOf(ALL), fc.string({ unit: "binary" }));
  const typed = shapeAndData(text, true);
  // The data of one shape under another is what needs coercion, or is refused.
  const mismatched = fc.tuple(typed, typed).map(([{ shape }, { data }]) => ({ shape, data }));
  fc.assert(
    fc.property(
      fc.oneof(typed, mismatched),
      fc.constantFrom(0, 1, "\t"),
      ({ shape, data }, indent) => {
        const execution = createAgent().output(shape);
        const json = JSON.stringify(data, undefined, indent);
        // Prose before the JSON rules out the fast path.
        expect(outcome(execution.parse(`Here it is:\n${json}`))).toEqual(
          outcome(execution.parse(json)),
        );
      },
    ),
  );
});
