import type { VNode } from "preact";
import type { Report, Section } from "../../reports/document.ts";
import type { Tone } from "../../reports/facts.ts";
import type { RunDetail } from "../../src/web/api.ts";
import { toneOf } from "../ui/status.tsx";
import { Prose } from "../ui/text.tsx";
import { Blocks } from "./blocks.tsx";

const marks: Record<Tone, string> = { good: "✓", warn: "?", bad: "✕", plain: "=" };

/** The sections that few readers need. They start folded, after the others. */
const background: string[] = ["Agreement", "Tests set aside", "Guardrails", "Sandbox and set-up", "Check it yourself"];

export function Result({ run }: { run: RunDetail }): VNode {
  if (!run.report) {
    return (
      <p class={`callout ${toneOf(run.status ?? "")}`}>
        <Prose text={run.summary} />
      </p>
    );
  }
  const isBackground = ({ title }: Section): boolean => background.includes(title);
  const { sections } = run.report;
  return (
    <>
      <Verdict report={run.report} run={run} />
      {sections
        .filter((section) => !isBackground(section))
        .map(({ title, blocks }) => (
          <section key={title} aria-label={title}>
            <h2>{title}</h2>
            <Blocks blocks={blocks} run={run} />
          </section>
        ))}
      {sections.some(isBackground) && <h2>How it was checked</h2>}
      {sections.filter(isBackground).map(({ title, blocks }) => (
        <details key={title}>
          <summary>{title}</summary>
          <Blocks blocks={blocks} run={run} />
        </details>
      ))}
    </>
  );
}

function Verdict({ report: { verdict, opening }, run }: { report: Report; run: RunDetail }): VNode {
  return (
    <section class={`card verdict ${verdict.tone}`} aria-label="Verdict">
      <h2>
        <span aria-hidden="true">{marks[verdict.tone]}</span>
        {verdict.title}
      </h2>
      <Blocks blocks={opening} run={run} />
    </section>
  );
}
