import type { VNode } from "preact";
import { visible } from "../../reports/text.ts";
import type { Question } from "../../src/goal/types.ts";
import type { RunSummary } from "../../src/web/api.ts";
import { api, request, useAction } from "../client.ts";
import { Command } from "../ui/command.tsx";
import { Check, Field, Form } from "../ui/form.tsx";
import { Problem } from "../ui/states.tsx";
import { Prose } from "../ui/text.tsx";

interface Props {
  run: RunSummary;
  onDone(): void;
}

/** What a run needs from a person before it goes on. */
export function Waiting({ run, onDone }: Props): VNode | null {
  if (run.state !== "waiting") return null;
  const { question } = run;
  if (!question) return <Approval run={run} onDone={onDone} />;
  return <Clarify key={question.id + question.text} run={run} question={question} onDone={onDone} />;
}

function Clarify({ run, question, onDone }: Props & { question: Question }): VNode {
  const { id, text, detail, proposal } = question;
  const answer = (values: Record<string, string>): Promise<void> =>
    request(api("runs", run.id, "answer"), { id, text: values.text, yes: "yes" in values }).then(onDone);
  return (
    <section class="card asking" aria-label="Clarify">
      <h2>A question before the work starts</h2>
      {!!detail?.length && <pre>{visible(detail.join("\n"))}</pre>}
      <Form submit="Answer" onSubmit={answer}>
        <Field
          name="text"
          label={text}
          required={proposal === undefined}
          placeholder={proposal}
          hint={
            proposal ? (
              <>
                Leave it empty to accept <code>{visible(proposal)}</code>
              </>
            ) : undefined
          }
        />
        <Check name="yes" label="Accept the proposals for all later questions" />
      </Form>
    </section>
  );
}

function Approval({ run, onDone }: Props): VNode {
  const action = useAction();
  const shared = { path: api("runs", run.id, "approve"), action, onDone };
  return (
    <section class="card asking" aria-label="Approval">
      <h2>This run needs your approval</h2>
      <p>
        <Prose text={run.approval ?? run.summary} />
      </p>
      <Problem error={action.error} />
      <div class="actions">
        <Command label="Approve" body={{ approved: true }} isPrimary {...shared} />
        <Command label="Decline" body={{ approved: false }} {...shared} />
      </div>
    </section>
  );
}
