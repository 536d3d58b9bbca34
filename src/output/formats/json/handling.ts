// How JSON is taken where it was asked for, and where another format was.
import type { Account, JsonHandling, ReaderContext } from "../../parse/format.js";
import { holdsFields } from "../../parse/recognize.js";
import { readClean } from "./clean.js";
import { embeddedIn, readEmbedded } from "./embedded.js";
import { readJson } from "./reply.js";
import { SLIPS } from "./slips.js";

export const JSON_AS_ASKED: JsonHandling = {
  readExact(reply, context) {
    const clean = readClean(reply, context.shape, context.limits);
    return clean && (clean.fits ? { value: clean.value } : { account: readJson(reply, context) });
  },
  readInstead: () => undefined,
  readEmbedded,
};

/** A heading, a tag or a marker: the model did try the format, and the JSON may be one field's value. */
const OTHER_MARKUP = /^[ \t]*(?:#|<<|<\/?(?:field|output))/im;

function inPlaceOfFormat(text: string, context: ReaderContext): Account {
  const { payloads, ledger } = readJson(text, context);
  return {
    payloads: payloads.map((one) => ({ ...one, notes: [...one.notes, SLIPS.otherFormat] })),
    ledger,
  };
}

export const JSON_IN_PLACE: JsonHandling = {
  readExact(reply, context) {
    const value = readClean(reply, context.shape, context.limits)?.value;
    return typeof value === "object" ? { account: inPlaceOfFormat(reply, context) } : undefined;
  },
  readInstead(answer, context) {
    const account = inPlaceOfFormat(answer, context);
    const { payloads, ledger } = account;
    const isAnswer = payloads.some(
      ({ raw, fault }) => !fault && holdsFields(context.shape, raw, embeddedIn(context)),
    );
    return isAnswer && !ledger.leftovers(answer).some(({ text }) => OTHER_MARKUP.test(text))
      ? account
      : undefined;
  },
  readEmbedded,
};
