import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PhaseRecord } from "../../src/skills/types.ts";
import type { Tab } from "../../src/web/design/api.ts";
import { api, request, useAction } from "../client.ts";
import { Choices, Field, Form } from "../ui/form.tsx";
import { Problem } from "../ui/states.tsx";
import { Artifact } from "./artifact.tsx";

interface Props {
  id: string;
  tab: Tab;
  isBusy: boolean;
  reload(): void;
}

type Send = (action: string, body?: object) => Promise<unknown>;

export function Panel({ id, tab, isBusy, reload }: Props): VNode {
  const send: Send = (action, body) =>
    request(api("runs", id, "design", action), { tab: tab.name, ...body }).then(reload);
  const made = tab.phases.filter(({ versions }) => versions.length > 0);
  return (
    <section id="phase-panel" role="tabpanel" aria-labelledby={`tab-${tab.name}`}>
      {tab.gate ? (
        <p class="callout warn" role="status">
          {tab.gate}
        </p>
      ) : (
        <Controls tab={tab} isBusy={isBusy} send={send} />
      )}
      {tab.phases.map((phase) => (
        <Artifact key={`${phase.name} ${phase.versions.length}`} id={id} phase={phase} />
      ))}
      {!tab.gate && made.length > 0 && <Revision phases={made} send={send} />}
    </section>
  );
}

const advice: Record<Tab["status"], string> = {
  complete: "This is complete. Reopening it locks the tabs after it.",
  running: "An agent is working on this.",
  stale: "What this builds on has changed since it was made.",
  failed: "The checks did not pass.",
  waiting: "This is open.",
};

function Controls({ tab, isBusy, send }: { tab: Tab; isBusy: boolean; send: Send }): VNode {
  const { run, error } = useAction();
  const button = (action: string, label: string, look?: string): VNode => (
    <button type="button" class={look} aria-disabled={isBusy} onClick={() => run(() => send(action))}>
      {label}
    </button>
  );
  const isOpen = tab.status !== "complete";
  return (
    <>
      <div class="spread">
        <span class="soft" role="status">
          {advice[tab.status]}
        </span>
        <div class="actions">
          {isOpen
            ? button("run", tab.status === "stale" ? "Bring up to date" : "Run", "primary")
            : button("reopen", "Reopen")}
          {isOpen && tab.phases.every(({ versions }) => versions.length > 0) && button("complete", "Complete as it is")}
        </div>
      </div>
      <Problem error={error} />
    </>
  );
}

function Revision({ phases, send }: { phases: PhaseRecord[]; send: Send }): VNode {
  const [phase, setPhase] = useState(phases[0]?.name ?? "");
  const options = phases.map(({ name }) => ({ value: name, label: name }));
  return (
    <div class="card">
      <h2>Revise</h2>
      <Form submit="Revise" onSubmit={({ instruction, filter }) => send("revise", { phase, instruction, filter })}>
        {phases.length > 1 && (
          <Choices legend="Phase" name="phase" options={options} value={phase} onChange={setPhase} />
        )}
        <Field name="instruction" label="Instruction" rows={2} required />
        <Field
          name="filter"
          label="Only items where"
          placeholder="domain=D2, priority=P0"
          hint="Any field will do. All other items stay exactly as they are. Leave it empty to allow any change."
        />
      </Form>
    </div>
  );
}
