import type { Scenario, Value } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import type { Trial } from "../evidence/trials.ts";
import { edited, isCollection, valuesIn, withReplaced } from "../inputs/values.ts";

interface Beyond {
  /** For the report. */
  note: string;
  /** The same scenario with a list in place of an iterator. */
  instead?: Scenario;
}

/** Set if a trial's difference may hang on a kind of value that neither the callers pass nor the original expects. */
export function beyondCallers({ scenario, difference, after }: Trial, { callersPass }: Specimen): Beyond | undefined {
  if (!difference) return undefined;
  const steps = scenario.slice(0, difference.step + 1);
  const [values, names] = [valuesIn(steps), steps.map(({ action }) => action.label)];
  const noteOn = (what: string): string =>
    `\`${names.at(-1)}\` now behaves differently on ${what}, which the benchmark and the tests were not seen to pass.`;

  // A JavaScript Set cannot hold -0, as a Python one cannot hold a list.
  const hasUntypedZero = values.some(({ kind, atom, shape }) => kind === "code" && atom === "-0" && shape?.unknown);
  if (hasUntypedZero && difference.before.replace(/-0(?![\d.])/g, "0") === difference.after)
    return { note: `\`${names.at(-1)}\` now turns an untyped -0 into 0, as a Set does.` };
  if (!callersPass) return undefined;

  const stream = values.find(({ form }) => form?.unusual === "one-shot");
  if (stream && !callersPass(names, "one-shot", 0)) {
    const list = edited(stream, { kind: "list", form: { kind: "list", weight: 1, item: stream.form?.item } });
    return { note: noteOn("one-shot iterators"), instead: withReplaced(steps, stream, list) };
  }
  const isUnhashable = ({ form }: Value): boolean => form?.unusual === "unhashable";
  const refusal = after?.steps[difference.step]?.seen.message ?? "";
  if (!refusal.includes("unhashable type") || !values.some(isUnhashable)) return undefined;
  const depth = Number(values.some((value) => (isCollection(value) || value.kind === "map") && !isUnhashable(value)));
  return callersPass(names, "unhashable", depth) ? undefined : { note: noteOn("items that cannot be hashed") };
}
