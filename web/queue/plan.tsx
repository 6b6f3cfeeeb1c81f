import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { number } from "../../reports/text.ts";
import type { Plan } from "../../src/plan/types.ts";
import type { Flow, Priority } from "../../src/queue/types.ts";
import { api, request } from "../client.ts";
import { go } from "../route.ts";
import { flows } from "../start/flows.ts";
import { Figures } from "../ui/figures.tsx";
import { Choices, Field, Form } from "../ui/form.tsx";
import { Heading } from "../ui/heading.tsx";
import { Problem } from "../ui/states.tsx";
import { Inline, Prose } from "../ui/text.tsx";

const priorities: { value: Priority; label: string }[] = [
  { value: "P0", label: "P0, first" },
  { value: "P1", label: "P1" },
  { value: "P2", label: "P2" },
  { value: "P3", label: "P3, last" },
];

export function PlanView(): VNode {
  const [planned, setPlanned] = useState<{ text: string; plan: Plan }>();
  const size = async ({ text = "" }: Record<string, string>): Promise<void> =>
    setPlanned({ text, plan: await request<Plan>(api("plan"), { text }) });
  return (
    <div class="narrow">
      <Heading
        title="Plan a task"
        detail="xiyou sizes it from the code that it touches. Nothing is queued until you say so."
      />
      {/* A plan is of one text, so an edit takes it away. */}
      <div class="card" onInput={() => setPlanned(undefined)}>
        <Form submit="Plan it" onSubmit={size}>
          <Field
            name="text"
            label="Task"
            placeholder="Refactor src/orders.py"
            hint="In English or Chinese. Name the files or functions."
            rows={3}
            required
          />
        </Form>
      </div>
      {planned && <Proposal {...planned} />}
    </div>
  );
}

function Proposal({ text, plan: first }: { text: string; plan: Plan }): VNode {
  const [flow, setFlow] = useState<Flow>(first.flow);
  const [byFlow, setByFlow] = useState<Partial<Record<Flow, Plan>>>({ [first.flow]: first });
  const [error, setError] = useState<string>();
  const plan = byFlow[flow] ?? first;
  // Time, cost and the need for approval depend on the flow.
  const choose = (next: Flow): void => {
    setFlow(next);
    setError(undefined);
    request<Plan>(api("plan"), { text, flow: next }).then(
      (other) => setByFlow((known) => ({ ...known, [next]: other })),
      (thrown: Error) => setError(thrown.message),
    );
  };
  const [priority, setPriority] = useState<Priority>("P2");
  const card = useRef<HTMLElement>(null);
  useEffect(() => card.current?.focus(), []);
  const { size, estimate } = plan;
  const figures = Object.entries({
    size: size.level,
    lines: number(size.lines),
    files: number(size.files),
    "files that import them": number(size.dependencies),
    risk: size.risk,
    "can be rolled back": size.canRollBack ? "yes" : "no",
    time: `${number(estimate.minutes)} min`,
    cost: `$${estimate.dollars.toFixed(2)}`,
  }).map(([label, value]) => ({ label, value }));
  const options = flows.map((one) =>
    one.value === plan.recommended ? { ...one, label: `${one.label} (recommended)` } : one,
  );
  const queue = (): Promise<void> => request(api("plan", "queue"), { text, flow, priority }).then(() => go("queue"));
  return (
    <section class="card" aria-label="Recommendation" tabIndex={-1} ref={card}>
      <h2>
        Recommended: {plan.workflow}, in the {plan.recommended} flow
      </h2>
      <ul>
        {plan.reasons.map((reason) => (
          <li key={reason}>
            <Prose text={reason} />
          </li>
        ))}
      </ul>
      <Figures figures={figures} />
      <p>
        <small>
          <Prose text={estimate.basis} />
        </small>
      </p>
      {plan.subtasks.length > 0 && (
        <>
          <h3>Subtasks</h3>
          <ol>
            {plan.subtasks.map(({ title }) => (
              <li key={title}>
                <Inline line={title} />
              </li>
            ))}
          </ol>
        </>
      )}
      {plan.approval.length > 0 && (
        <p class="callout warn">
          <Prose text={["It will wait for approval.", ...plan.approval].join("\n")} />
        </p>
      )}
      <Problem error={error} />
      <Form submit="Add to the queue" onSubmit={queue}>
        <Choices<Flow> legend="Flow" name="flow" options={options} value={flow} onChange={choose} />
        <Choices<Priority>
          legend="Priority"
          name="priority"
          options={priorities}
          value={priority}
          onChange={setPriority}
        />
      </Form>
    </section>
  );
}
