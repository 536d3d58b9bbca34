// The control for one field, and how its value is written as text and read back.
import { useId } from "preact/hooks";
import type { Json } from "../../../../core/json.js";
import type { FormField } from "../../api.js";
import { Select } from "../shared/controls.js";
import { readableJson } from "../shared/parts.js";

export function textOf({ kind }: FormField, value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  return typeof value === "string" && kind !== "json" ? value : readableJson(value);
}

/** An empty control of any kind but text stands for null. */
export function readField(field: FormField, text: string): Json {
  if (field.kind === "text") return text;
  if (text.trim() === "") return null;
  const choice = field.choices?.find((one) => textOf(field, one) === text);
  if (choice !== undefined) return choice;
  try {
    const value: Json = JSON.parse(text);
    if (field.kind !== "number" || Number.isFinite(value)) return value;
  } catch {
    // The message below says more to a user than the parser's does.
  }
  const wanted = field.kind === "number" ? "a number, such as 12.5" : 'JSON, such as ["a", "b"]';
  throw new Error(`Write ${field.name} as ${wanted}.`);
}

interface FieldControlProps {
  readonly field: FormField;
  readonly text: string;
  /** The text of the value that is used while the control is empty, if there is one. */
  readonly fallback?: string;
  onChange(text: string): void;
}

export function FieldControl({ field, text, fallback, onChange }: FieldControlProps) {
  const id = useId();
  const { name, kind, description } = field;
  const choices = kind === "boolean" ? [true, false] : field.choices;
  return (
    <div class="field">
      {choices ? (
        <Select
          label={name}
          value={text}
          options={choices.map((choice) => textOf(field, choice)).filter(Boolean)}
          none={fallback ? undefined : "(no value)"}
          onChange={onChange}
        />
      ) : (
        <div class="control">
          <label for={id}>{name}</label>
          <textarea
            id={id}
            class={kind === "json" ? "json" : undefined}
            dir="auto"
            value={text}
            placeholder={fallback || placeholderOf(field)}
            spellcheck={false}
            onInput={(event) => onChange(event.currentTarget.value)}
          />
        </div>
      )}
      {description && <p class="note">{description}</p>}
    </div>
  );
}

function placeholderOf({ kind, isRequired }: FormField): string {
  return `${kind === "json" ? "JSON" : kind}${isRequired ? "" : ", optional"}`;
}
