// The form for a request's values. It starts from a sample, and what is typed overrides that.
import type { FormField, PromptForm, PromptRequest } from "../../api.js";
import { Select } from "../shared/controls.js";
import { Card } from "../shared/parts.js";
import { FieldControl, textOf } from "./field-control.js";

export interface TypedValues {
  readonly input?: string;
  readonly args: ReadonlyMap<string, string>;
}

export const NOTHING_TYPED: TypedValues = { args: new Map() };

/** An empty control gives no value, unless it takes away a text that the sample has. */
function isGiven(field: FormField | undefined, text: string | undefined): boolean {
  if (!field || text === undefined) return false;
  return text !== "" || (field.kind === "text" && field.value !== undefined);
}

const fallbackOf = (field: FormField): string =>
  isGiven(field, "") ? "" : textOf(field, field.value);

/** What was typed, without the arguments that the prompt no longer has. */
export function givenValues(
  typed: TypedValues,
  form: PromptForm | undefined,
): Pick<PromptRequest, "input" | "args"> {
  const fieldOf = (name: string) => form?.args.find((field) => field.name === name);
  const args = [...typed.args].filter(([name, text]) => isGiven(fieldOf(name), text));
  return {
    input: isGiven(form?.input, typed.input) ? typed.input : undefined,
    args: Object.fromEntries(args),
  };
}

interface ValuesCardProps {
  readonly form: PromptForm;
  readonly sample: string;
  readonly typed: TypedValues;
  onSample(name: string): void;
  onType(typed: TypedValues): void;
}

export function ValuesCard({ form, sample, typed, onSample, onType }: ValuesCardProps) {
  const reset = typed !== NOTHING_TYPED && (
    <button type="button" class="link" onClick={() => onType(NOTHING_TYPED)}>
      Reset
    </button>
  );
  return (
    <Card title="Values" aside={reset}>
      {(form.samples.length > 0 || sample !== "") && (
        <Select
          label="Sample"
          value={sample}
          options={form.samples}
          none="(no sample)"
          onChange={onSample}
        />
      )}
      <FieldControl
        field={form.input}
        fallback={fallbackOf(form.input)}
        text={typed.input ?? textOf(form.input, form.input.value)}
        onChange={(input) => onType({ ...typed, input })}
      />
      {form.args.map((field) => (
        <FieldControl
          key={field.name}
          field={field}
          fallback={fallbackOf(field)}
          text={typed.args.get(field.name) ?? textOf(field, field.value)}
          onChange={(text) => onType({ ...typed, args: new Map(typed.args).set(field.name, text) })}
        />
      ))}
    </Card>
  );
}
