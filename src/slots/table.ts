// Lists the definitions of all standard slots, and looks them up by name.
import type { SlotDefinition } from "./definition.js";
import { ATTACHMENT } from "./definitions/attachment.js";
import { BUDGET } from "./definitions/budget.js";
import { EXPECT } from "./definitions/expect.js";
import { LABELS } from "./definitions/labels.js";
import { MAP_SLOTS } from "./definitions/maps.js";
import { MESSAGE_SLOTS } from "./definitions/messages.js";
import { META_SLOTS } from "./definitions/meta.js";
import { MODEL } from "./definitions/model.js";
import { OUTPUT_SLOTS } from "./definitions/output.js";
import { CUSTOM_SLOT, TEXT_SLOTS } from "./definitions/text.js";
import { TOOL_SLOTS } from "./definitions/tools.js";
import { TYPE_SLOTS } from "./definitions/types.js";

export const DEFINITIONS: readonly SlotDefinition[] = [
  ...TEXT_SLOTS,
  ...OUTPUT_SLOTS,
  ...MESSAGE_SLOTS,
  ATTACHMENT,
  ...TOOL_SLOTS,
  ...MAP_SLOTS,
  ...META_SLOTS,
  ...TYPE_SLOTS,
  BUDGET,
  MODEL,
  EXPECT,
  LABELS,
];

const BY_NAME = new Map(DEFINITIONS.map((definition) => [definition.name, definition]));

/** Any name that is not in the table is a custom slot. */
export const definitionOf = (name: string): SlotDefinition => BY_NAME.get(name) ?? CUSTOM_SLOT;

/**
 * Whether a slot is a setting of the whole prompt, such as `.budget`. A file has those at its top
 * level, outside both scopes.
 */
export const isSetting = (name: string): boolean => name.startsWith(".");
