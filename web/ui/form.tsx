import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";
import { useAction } from "../client.ts";
import { Problem } from "./states.tsx";

interface FormProps {
  /** The button's words. */
  submit: string;
  /** What it throws is shown above the button. */
  onSubmit(values: Record<string, string>): Promise<unknown>;
  children?: ComponentChildren;
}

export function Form({ submit, onSubmit, children }: FormProps): VNode {
  const { run, isBusy, error } = useAction();
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        const entries = [...new FormData(event.currentTarget)].map(([name, value]) => [name, String(value).trim()]);
        void run(() => onSubmit(Object.fromEntries(entries)));
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
      <Problem error={error} />
      {/* A disabled button would lose the focus. */}
      <button type="submit" class="primary" aria-disabled={isBusy}>
        {submit}
      </button>
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  hint?: ComponentChildren;
  placeholder?: string;
  required?: boolean;
  /** Makes it a box of several lines. */
  rows?: number;
}

export function Field({ label, hint, rows, ...rest }: FieldProps): VNode {
  const id = useId();
  const control = { ...rest, id, "aria-describedby": hint ? `${id}-hint` : undefined, spellcheck: false };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? <textarea {...control} rows={rows} /> : <input {...control} type="text" />}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface ChoicesProps<Value extends string> {
  legend: string;
  name: string;
  options: { value: Value; label: ComponentChildren; hint?: string }[];
  value: Value;
  onChange(value: Value): void;
}

export function Choices<Value extends string>({ legend, name, options, value, onChange }: ChoicesProps<Value>): VNode {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="choices">
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              value={option.value}
              checked={option.value === value}
              onChange={() => onChange(option.value)}
            />
            <span>
              <b>{option.label}</b>
              {option.hint && <small>{option.hint}</small>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

/** Its name is among a form's values only when it is ticked. */
export function Check({ name, label }: { name: string; label: string }): VNode {
  return (
    <label class="check">
      <input type="checkbox" name={name} /> {label}
    </label>
  );
}
