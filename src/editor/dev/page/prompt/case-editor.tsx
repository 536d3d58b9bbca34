// Lets a user correct a result, choose which of its fields a case checks, and save that case.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isRecord, type Json } from "../../../../core/json.js";
import type { FormField, PromptForm, PromptRequest, SavedCase } from "../../api.js";
import { call } from "../shared/client.js";
import { Form } from "../shared/controls.js";
import { ErrorNotice, Key } from "../shared/parts.js";
import { useAction } from "../shared/use-request.js";
import { shortcutOf } from "../shared/use-shortcut.js";
import { FieldControl, readField, textOf } from "./field-control.js";

interface Entry {
  /** Its `value` is the model's. */
  readonly field: FormField;
  readonly correction?: string;
  readonly isChecked: boolean;
}

/** Another run will word a sentence differently, so a case that expects it would fail. */
const isProse = ({ kind, value }: FormField): boolean =>
  kind === "text" && typeof value === "string" && /[.!?。！？]$|(?:\S+\s+){5}/.test(value);

function entriesOf(result: Json, { output, hasCommonExpect }: PromptForm): Entry[] {
  if (!isRecord(result) || output.length === 0) {
    const kind = typeof result === "string" ? "text" : "json";
    const field: FormField = { name: "result", kind, isRequired: true, value: result };
    return [{ field, isChecked: !(hasCommonExpect && isProse(field)) }];
  }
  const values = new Map(Object.entries(result));
  const fields = output.map((field) => ({ ...field, value: values.get(field.name) }));
  return fields.map((field) => ({
    field,
    isChecked: field.value !== undefined && !isProse(field),
  }));
}

const expectedOf = ({ field, correction }: Entry): Json =>
  correction === undefined ? (field.value ?? null) : readField(field, correction);

interface CaseEditorProps {
  readonly request: PromptRequest;
  readonly form: PromptForm;
  readonly result: Json;
  onSaved(saved: SavedCase): void;
  onCancel(): void;
}

export function CaseEditor({ request, form, result, onSaved, onCancel }: CaseEditorProps) {
  const [entries, setEntries] = useState(() => entriesOf(result, form));
  const [hasFields] = useState(isRecord(result) && form.output.length > 0);
  const saving = useAction<void>();
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => list.current?.querySelector<HTMLElement>("select, textarea")?.focus(), []);

  const checked = entries.filter(({ isChecked }) => isChecked);
  function change(entry: Entry, changes: Partial<Entry>): void {
    setEntries(entries.map((one) => (one === entry ? { ...one, ...changes } : one)));
  }
  async function save(): Promise<void> {
    const expected = Object.fromEntries(checked.map((one) => [one.field.name, expectedOf(one)]));
    const value = hasFields ? expected : expected.result;
    const expect = checked.length > 0 ? value : undefined;
    onSaved(await call("save-case", { ...request, expect }));
  }

  const canSave = checked.length > 0 || form.hasCommonExpect;
  const submit = () => canSave && saving.perform(save);
  // Elsewhere this shortcut runs the prompt again, which would discard the correction.
  function saveOnShortcut(event: KeyboardEvent): void {
    if (shortcutOf(event) !== "Mod+Enter") return;
    event.stopPropagation();
    submit();
  }

  return (
    <Form class="case-editor" onSubmit={submit} onKeyDown={saveOnShortcut}>
      <p class="note">
        Write the right answer, and tick what the case must match.{" "}
        {form.hasCommonExpect && "The prompt's .expect applies too. "}
        {form.casesFile && `It goes into ${form.casesFile}.`}
      </p>
      <div ref={list}>
        {entries.map((entry) => (
          <div key={entry.field.name} class="entry">
            <input
              type="checkbox"
              aria-label={`Check ${entry.field.name}`}
              checked={entry.isChecked}
              onChange={() => change(entry, { isChecked: !entry.isChecked })}
            />
            <FieldControl
              field={entry.field}
              text={entry.correction ?? textOf(entry.field, entry.field.value)}
              onChange={(correction) => change(entry, { correction, isChecked: true })}
            />
          </div>
        ))}
      </div>
      <ErrorNotice error={saving.error} />
      <div class="buttons">
        <button type="submit" class="primary" disabled={!canSave}>
          Save case <Key name="Ctrl ↵" />
        </button>
        <button type="button" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
