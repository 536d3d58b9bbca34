// Defines the `.model` setting: the name of the model that is to answer. It is never sent.
import { fail } from "../../core/errors.js";
import { excerpt } from "../../core/json.js";
import type { Origin } from "../../core/source.js";
import { data, stringOf, toJson } from "../../value/value.js";
import type { SlotDefinition } from "../definition.js";

export const MODEL_SLOT = ".model";

function checkName(name: unknown, origin: Origin | undefined): string {
  if (typeof name !== "string" || name.trim() === "")
    fail(
      "invalid-value",
      `The model's name is ${typeof name === "object" ? "not text" : excerpt(name)}.`,
      'Give a name, such as "smart". The model itself goes into createAgent({ models }).',
      origin,
    );
  if (name.includes("${"))
    fail(
      "invalid-value",
      "A model's name cannot have a placeholder.",
      "Write the name out. To choose a model for one run, pass run({ model }).",
      origin,
    );
  return name;
}

export const MODEL: SlotDefinition = {
  name: MODEL_SLOT,
  schema: {
    description:
      "The name of the model to ask, from the models of slotwise.yaml or createAgent(). Children that extend this file get it too. It is never sent.",
    type: ["string", "null"],
  },
  merge: "never",
  hashed: "never",
  fromCode: (input, { origin }) => data(checkName(input, origin), origin),
  fromFile: (node) => ({ value: node }),
  check(value) {
    checkName(stringOf(value) ?? toJson(value), value.origin);
    return value;
  },
};
