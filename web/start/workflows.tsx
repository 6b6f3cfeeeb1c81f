import type { VNode } from "preact";
import type { StartRun } from "../../src/web/api.ts";
import { Check, Field } from "../ui/form.tsx";

type Values = Record<string, string>;

/** A workflow's form, and the request that its values make. */
export interface Workflow {
  label: string;
  hint: string;
  needsMind?: boolean;
  hasFlow?: boolean;
  fields(): VNode;
  options(): VNode;
  request(values: Values): StartRun;
}

export const workflows: Record<StartRun["workflow"], Workflow> = {
  refactor: {
    label: "Refactor",
    hint: "Better code that behaves the same.",
    hasFlow: true,
    fields: () => (
      <Field
        name="paths"
        label="Files or folders"
        placeholder="src/utils.py"
        hint="One on each line."
        rows={3}
        required
      />
    ),
    options: () => (
      <>
        <Field name="only" label="Only these functions" hint="One on each line." rows={2} />
        <Field name="rules" label="Only these rewrites" hint="One on each line." rows={2} />
        <Budget />
      </>
    ),
    request: ({ paths, only, rules }) => ({
      workflow: "refactor",
      paths: lines(paths) ?? [],
      only: lines(only),
      rules: lines(rules),
    }),
  },
  verify: {
    label: "Verify",
    hint: "Do two versions behave the same?",
    fields: () => (
      <>
        <Field name="before" label="Before" hint="A file or a folder." required />
        <Field name="after" label="After" required />
      </>
    ),
    options: Budget,
    request: ({ before = "", after = "" }) => ({ workflow: "verify", before, after }),
  },
  develop: {
    label: "Develop",
    hint: "Change behaviour until agreed tests pass.",
    needsMind: true,
    hasFlow: true,
    fields: () => <Goal example="Charge postage by weight" />,
    options: () => (
      <>
        <Field
          name="keep"
          label="Behaviour that must stay"
          hint="Functions, classes or files, one on each line."
          rows={2}
        />
        <GoalOptions />
      </>
    ),
    request: (values) => ({ workflow: "develop", ...goal(values), keep: lines(values.keep) }),
  },
  optimize: {
    label: "Optimize",
    hint: "Improve a score that a command prints.",
    needsMind: true,
    hasFlow: true,
    fields: () => (
      <>
        <Goal example="Make tag counting faster" />
        <Field name="benchmark" label="Benchmark command" placeholder="python3 bench.py" />
        <Check name="maximize" label="A higher score is better" />
      </>
    ),
    options: () => (
      <>
        <Field name="target" label="Target score" />
        <GoalOptions />
      </>
    ),
    request: (values) => ({
      workflow: "optimize",
      ...goal(values),
      benchmark: values.benchmark || undefined,
      target: score(values.target),
      maximize: ticked(values.maximize),
    }),
  },
  "design-tests": {
    label: "Design tests",
    hint: "From requirements to test cases.",
    needsMind: true,
    fields: () => <Field name="inputs" label="Requirements documents" hint="One on each line." rows={3} required />,
    options: () => <Field name="goal" label="What to focus on" rows={2} />,
    request: ({ inputs, goal }) => ({ workflow: "design-tests", inputs: lines(inputs) ?? [], goal: goal || undefined }),
  },
};

function Budget(): VNode {
  return <Field name="budget" label="Time budget" hint="Such as 30s or 10m." />;
}

function Goal({ example }: { example: string }): VNode {
  return (
    <>
      <Field name="goal" label="Goal" placeholder={example} rows={2} required />
      <Field
        name="editable"
        label="Files it may change"
        hint="One on each line. Leave it empty to be asked."
        rows={2}
      />
    </>
  );
}

function GoalOptions(): VNode {
  return (
    <>
      <Field name="testCommand" label="Test command" />
      <Budget />
      <Check name="yes" label="Accept every proposal without asking" />
    </>
  );
}

function goal(values: Values): { goal: string; editable?: string[]; testCommand?: string; yes?: boolean } {
  const { goal = "", editable, testCommand, yes } = values;
  return { goal, editable: lines(editable), testCommand: testCommand || undefined, yes: ticked(yes) };
}

function lines(text: string | undefined): string[] | undefined {
  return text ? text.split(/\s*\n\s*/) : undefined;
}

function ticked(value: string | undefined): true | undefined {
  return value ? true : undefined;
}

function score(text: string | undefined): number | undefined {
  if (!text) return undefined;
  if (!Number.isFinite(Number(text))) throw new Error(`The target score must be a number, not "${text}".`);
  return Number(text);
}
