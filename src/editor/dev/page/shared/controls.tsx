// Form controls, each with its label.
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface ControlProps {
  readonly label: string;
  readonly value: string;
  onChange(value: string): void;
}

interface SelectProps extends ControlProps {
  readonly options: readonly string[];
  /** What the option with the empty value is called, if there is one. */
  readonly none?: string;
}

export function Select({ label, value, options, none, onChange }: SelectProps) {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {none !== undefined && <option value="">{none}</option>}
        {options.map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </div>
  );
}

interface TextInputProps extends ControlProps {
  readonly placeholder: string;
}

export function TextInput({ label, onChange, ...attributes }: TextInputProps) {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <input
        id={id}
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...attributes}
      />
    </div>
  );
}

interface FormProps {
  readonly class?: string;
  readonly children: ComponentChildren;
  onSubmit(): void;
  onKeyDown?(event: KeyboardEvent): void;
}

/** A form that Enter submits, without leaving the page. */
export function Form({ onSubmit, ...attributes }: FormProps) {
  function submit(event: Event): void {
    event.preventDefault();
    onSubmit();
  }
  return <form onSubmit={submit} {...attributes} />;
}
