// Says how to name the column, or the key, that holds the input or what is expected. A hint names a
// column only where its name or its values fit, since following a wrong hint gives a wrong score.
import { matchChoice, parseLooseBoolean } from "../../../output/parse/coercion/loose-scalars.js";
import { alternatives, looseName, type Shape } from "../../../output/shape/shape.js";

/** A column that has no part yet, with its first values that are not empty. */
export interface UnusedColumn {
  readonly name: string;
  readonly values: readonly string[];
}

/** By a target such as `expect.team`, the shape that the output has there. */
export type ExpectedShapes = ReadonlyMap<string, Shape>;

const INPUT_NAME =
  /^(?:input|user)?(?:text|question|prompt|query|message|sentence|utterance|content|body)$/;
const EXPECTED_NAME =
  /^(?:expected.*|(?:gold|correct|true)?(?:label|answer|class|category)|target|output|gold|ideal|reference|groundtruth)$/;

const onlyOne = <T>(items: readonly T[]): T | undefined =>
  items.length === 1 ? items[0] : undefined;

const hasName = (pattern: RegExp, { name }: UnusedColumn): boolean => pattern.test(looseName(name));

const isSentence = (text: string): boolean => text.trim().split(/\s+/, 3).length === 3;

const holdsSentences = ({ values }: UnusedColumn): boolean =>
  values.filter(isSentence).length > values.length / 2;

/** Whether the shape has choices, of which the text is one. */
function isChoiceOf(shape: Shape, text: string): boolean {
  return alternatives(shape).some((option) => {
    if (option.kind === "enum") return matchChoice(text, option) !== undefined;
    return option.kind === "boolean" && parseLooseBoolean(text) !== undefined;
  });
}

/** The mapping that gives the input, such as `input=text`, if one column fits. */
export function inputMapping(unused: readonly UnusedColumn[]): string | undefined {
  const candidates = unused.filter((column) => !hasName(EXPECTED_NAME, column));
  const named = candidates.filter((column) => hasName(INPUT_NAME, column));
  const column = onlyOne(named.length > 0 ? named : candidates.filter(holdsSentences));
  return column && `input=${column.name}`;
}

/** The mapping that gives what is expected, such as `expect.team=label`, if one column fits. */
export function expectMapping(
  unused: readonly UnusedColumn[],
  shapes: ExpectedShapes,
): string | undefined {
  const byValues = unused.flatMap(({ name, values }) =>
    [...shapes]
      .filter(([, shape]) => values.length > 0 && values.every((text) => isChoiceOf(shape, text)))
      .map(([target]) => `${target}=${name}`),
  );
  if (byValues.length === 1) return byValues[0];
  const named = onlyOne(unused.filter((column) => hasName(EXPECTED_NAME, column)));
  return named && `${onlyOne([...shapes.keys()]) ?? "expect.FIELD"}=${named.name}`;
}

/**
 * Whether the row that was taken for a header is a case: a cell of it is one of the output's
 * choices, a number, a whole sentence, or a value that its column repeats.
 */
export function looksLikeCase(unused: readonly UnusedColumn[], shapes: ExpectedShapes): boolean {
  const isValue = ({ name, values }: UnusedColumn): boolean =>
    [...shapes.values()].some((shape) => isChoiceOf(shape, name)) ||
    /^[-+]?\d[\d.,]*$/.test(name) ||
    (isSentence(name) && /[.!?]$/.test(name)) ||
    values.includes(name);
  return unused.some(isValue);
}
