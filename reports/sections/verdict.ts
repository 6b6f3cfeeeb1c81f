import type { Counterexample } from "../../src/explore/types.ts";
import { languageNameOf } from "../../src/languages/layout.ts";
import type { RunRecord } from "../../src/run/record.ts";
import { type Block, foldedAfter, list, paragraph, prose, table } from "../document.ts";
import { callLegend, figures, gapGroups, sandboxWarning, unreachedSteps, verdicts } from "../facts.ts";
import { clip, count, place } from "../text.ts";

export function opening(record: RunRecord): Block[] {
  return [
    paragraph(record.summary),
    paragraph(verdicts[record.status].meaning),
    ...sandboxCallout(record),
    { kind: "figures", figures: figures(record) },
  ];
}

export function sandboxCallout(record: Pick<RunRecord, "sandbox">): Block[] {
  const warning = sandboxWarning(record);
  const tone = record.sandbox.backend === "none" ? "bad" : "warn";
  return warning ? [{ kind: "callout", tone, text: prose(warning) }] : [];
}

export function notVerified(record: RunRecord): Block[] {
  const gaps = table(
    ["File", "Function", "Never ran", "Why"],
    gapGroups(record).map((gap) => [{ code: gap.file }, scopeName(gap.scope), gap.where, prose(gap.reason)]),
  );
  const { length: setAside } = record.tests.setAside;
  const caveats = [
    ...record.notes.map(prose),
    ...(setAside > 0 ? [`${count(setAside, "test")} did not count: see "Tests set aside".`] : []),
  ];
  return [...(gaps.length > 0 ? gaps : withoutGaps(record)), ...list(caveats), ...unreached(record)];
}

function unreached(record: RunRecord): Block[] {
  const steps = unreachedSteps(record);
  if (steps.length === 0) return [];
  const rows = steps.map((step) => [{ code: place(step.file, step.line) }, scopeName(step.scope), { code: step.rule }]);
  return [
    paragraph(`${count(steps.length, "step")} not reached by tests, and kept on the rule's preconditions alone:`),
    ...table(["Where", "Function", "Rule"], rows),
  ];
}

/** An empty list of gaps is good news only when the changed code is known to have run. */
function withoutGaps(record: RunRecord): Block[] {
  const { status, changed, workflow } = record;
  if (workflow === "pin") return [paragraph("Behaviour outside the inputs that the tests hold is not pinned.")];
  if (status === "unchanged") return [paragraph("No code changed, so there was nothing to verify.")];
  if (status === "differs") return [paragraph("There may be more differences than those shown.")];
  if (verdicts[status].tone !== "good")
    return [paragraph("This run does not show that the change as a whole is safe.")];
  if (unreachedSteps(record).length > 0) return [];
  const ran = changed.lines.total > 0 ? "Every changed line and branch that can run did run. " : "";
  return [paragraph(`${ran}Inputs that were not tried, and speed, were not compared.`)];
}

export function differences(examples: Counterexample[]): Block[] {
  return foldedAfter(5, examples, (some) => some.flatMap(difference));
}

function difference({ file, call, aspect, before, after, test }: Counterexample): Block[] {
  return [
    { kind: "heading", text: [{ code: file }, ": a difference in ", ...prose(aspect)] },
    { kind: "code", language: languageNameOf(file), text: call },
    ...[callLegend(call) ?? []].flat().map(paragraph),
    ...table(["Before", "After"], [[{ code: clip(before, 2000) }, { code: clip(after, 2000) }]]),
    ...(test ? [{ kind: "paragraph", text: ["Shown by the test ", { code: test }, "."] } satisfies Block] : []),
  ];
}

export function scopeName(scope: string): string | { code: string } {
  return scope ? { code: scope } : "top of the file";
}
