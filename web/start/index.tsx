import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Flow } from "../../src/queue/types.ts";
import type { Project, RunSummary, StartRun } from "../../src/web/api.ts";
import { api, request, useLoaded } from "../client.ts";
import { go, href } from "../route.ts";
import { Choices, Form } from "../ui/form.tsx";
import { Heading } from "../ui/heading.tsx";
import { flows } from "./flows.ts";
import { type Workflow, workflows } from "./workflows.tsx";

export function Start({ chosen }: { chosen?: string }): VNode {
  const project = useLoaded<Project>(api("project")).data;
  const names = Object.keys(workflows) as StartRun["workflow"][];
  const [name, setName] = useState(names.find((known) => known === chosen) ?? "refactor");
  const workflow = workflows[name];
  const choose = (next: StartRun["workflow"]): void => {
    setName(next);
    history.replaceState(null, "", href("new", next));
  };
  const start = async (values: Record<string, string>): Promise<void> => {
    const { id } = await request<RunSummary>(api("runs"), {
      ...workflow.request(values),
      budget: values.budget || undefined,
      flow: values.flow || undefined,
    });
    go("runs", id);
  };
  return (
    <div class="narrow">
      <Heading
        title="New run"
        detail={
          project && (
            <>
              It works on a copy of <code>{project.root}</code>. Paths lead from there.
            </>
          )
        }
      />
      <div class="card">
        <Choices
          legend="What should it do?"
          name="workflow"
          options={names.map((value) => ({ value, label: workflows[value].label, hint: workflows[value].hint }))}
          value={name}
          onChange={choose}
        />
        {workflow.needsMind && project?.mind === "embedded" && (
          <p class="callout warn">
            This needs a model or a coding agent. Start <code>xiyou serve</code> again with <code>--model</code> or{" "}
            <code>--agent-command</code>.
          </p>
        )}
        <Form key={name} submit="Start run" onSubmit={start}>
          {workflow.fields()}
          <Options workflow={workflow} hasFlow={workflow.hasFlow && project?.mind === "model"} />
        </Form>
      </div>
    </div>
  );
}

function Options({ workflow, hasFlow }: { workflow: Workflow; hasFlow?: boolean }): VNode {
  const [flow, setFlow] = useState<Flow | "">("");
  const options = [{ value: "" as const, label: "As configured" }, ...flows];
  return (
    <details class="options">
      <summary>More options</summary>
      {workflow.options()}
      {hasFlow && <Choices<Flow | ""> legend="Flow" name="flow" options={options} value={flow} onChange={setFlow} />}
    </details>
  );
}
