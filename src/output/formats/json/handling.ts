// How a format treats JSON: as what it asked for, or as a fallback when it asked for another form.
import type { JsonHandling, ReaderContext, ReadResult } from "../../parse/format.js";
import { containsFields } from "../../parse/recognize.js";
import { bindReadEmbedded, readEmbedded } from "./embedded.js";
import { readJson } from "./reader.js";
import { JSON_REPAIRS } from "./repair-notes.js";
import { readValidJson } from "./valid-json.js";

/** For the `json` format. */
export const JSON_AS_ASKED: JsonHandling = {
  readExact(reply, context) {
    const clean = readValidJson(reply, context.shape, context.limits);
    if (!clean) return undefined;
    return clean.fits ? { value: clean.value } : { result: readJson(reply, context) };
  },
  readInstead: () => undefined,
  readEmbedded,
};

/** A heading, tag or marker shows that the model tried the format: the JSON may be one field. */
const OTHER_MARKUP = /^[ \t]*(?:#|<<|<\/?(?:field|output))/im;

function readAsFallback(text: string, context: ReaderContext): ReadResult {
  const { payloads, ledger } = readJson(text, context);
  return {
    payloads: payloads.map((one) => ({ ...one, notes: [...one.notes, JSON_REPAIRS.otherFormat] })),
    ledger,
  };
}

/** For the other formats, since models write JSON whatever was asked for. */
export const JSON_AS_FALLBACK: JsonHandling = {
  readExact(reply, context) {
    const value = readValidJson(reply, context.shape, context.limits)?.value;
    return typeof value === "object" ? { result: readAsFallback(reply, context) } : undefined;
  },
  readInstead(answer, context) {
    const result = readAsFallback(answer, context);
    const { payloads, ledger } = result;
    const isAnswer = payloads.some(
      ({ raw, issue }) => !issue && containsFields(context.shape, raw, bindReadEmbedded(context)),
    );
    if (!isAnswer) return undefined;
    const triedFormat = ledger.leftovers(answer).some(({ text }) => OTHER_MARKUP.test(text));
    return triedFormat ? undefined : result;
  },
  readEmbedded,
};
