// `$calls`: the tool calls that a run should make, in any order.
import { childPath, excerpt, isRecord, type Json } from "../../../core/json.js";
import { suggestName } from "../../../core/suggest.js";
import type { Shape } from "../../../output/shape/shape.js";
import {
  type Expectation,
  ExpectationError,
  type ExpectLocation,
  listSome,
  type MadeCall,
  type Matcher,
  type MatcherContext,
} from "./common.js";
import { listScore, unmatchedItems } from "./lists.js";

const CALL_EXAMPLE = "Write each call as { weather: { city: Porto } }.";

/** A call as `$calls` and the reports write it: `{ weather: { city: "Porto" } }`. */
const asWritten = ({ name, input }: MadeCall): Json => ({ [name]: input });

const onlyEntry = (call: Json | undefined): [string, Json] | undefined => {
  const entries = isRecord(call) ? Object.entries(call) : [];
  return entries.length === 1 ? entries[0] : undefined;
};

/** `weather({"city":"Porto"})` */
export const describeCall = ({ name, input }: MadeCall): string => `${name}(${excerpt(input)})`;

function describeCalls(calls: readonly Json[]): string {
  return listSome(calls, (call) => {
    const [name = "", input = {}] = onlyEntry(call) ?? [];
    return describeCall({ name, input });
  });
}

/** `{ $calls: [{ weather: { city: Porto } }] }`: the F1 of the calls, as of a list's items. */
export function callsMatcher({ operand, place, compile, refuse }: MatcherContext): Matcher {
  const tools = place.tools?.();
  if (!tools)
    return refuse(
      "is about the whole run",
      "Put it at the top of expect, or in an $all_of at the top.",
    );
  if (!Array.isArray(operand)) return refuse("has no list", `${CALL_EXAMPLE} Use [] for none.`);
  const path = childPath(place.path, "$calls");
  const expected = operand.map((call, index) =>
    expectCall(call, tools, { path: childPath(path, index) }, compile),
  );
  return {
    isAboutCalls: true,
    criterion: "makes the expected tool calls",
    score: (_, evidence) => listScore(expected, evidence.toolCalls.map(asWritten), false, evidence),
    explain(_, evidence) {
      const { missing, extra } = unmatchedItems(
        expected,
        evidence.toolCalls.map(asWritten),
        evidence,
      );
      if (extra.length === 0) return `It did not call ${describeCalls(missing)}.`;
      if (missing.length === 0) return `It called ${describeCalls(extra)}, which was not expected.`;
      return `It called ${describeCalls(extra)} instead of ${describeCalls(missing)}.`;
    },
  };
}

/** Only the arguments that are named are checked, so `weather` and `{ weather: {} }` allow any. */
function expectCall(
  call: Json,
  tools: ReadonlyMap<string, Shape>,
  place: ExpectLocation,
  compile: MatcherContext["compile"],
): Expectation {
  const entry: [string, Json] | undefined = typeof call === "string" ? [call, {}] : onlyEntry(call);
  if (!entry)
    throw new ExpectationError(place, `is ${excerpt(call)}, which is not one call`, CALL_EXAMPLE);
  const [name, written] = entry;
  const shape = tools.get(name);
  if (!shape)
    throw new ExpectationError(
      place,
      `calls ${excerpt(name)}, which is not a tool of the prompt`,
      tools.size > 0 ? suggestName(name, tools.keys()) : "Add it to the prompt's tools.",
    );
  const inner = { path: childPath(place.path, name), owner: `the tool "${name}"` };
  if (written !== null && !isRecord(written))
    throw new ExpectationError(
      inner,
      `is ${excerpt(written)}, which names no argument`,
      CALL_EXAMPLE,
    );
  const hasArguments = written !== null && Object.keys(written).length > 0;
  const input = hasArguments ? compile(shape, written, inner) : undefined;
  return {
    value: { [name]: input?.value ?? {} },
    isLiteral: false,
    score(got, evidence) {
      const [calledName, given] = onlyEntry(got) ?? [];
      if (calledName !== name) return 0;
      // The arguments are there even where the reply is not.
      return input?.score(given, { ...evidence, endedAtCalls: false }) ?? 1;
    },
  };
}
