import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import * as facts from "../../reports/facts.ts";
import * as gateFacts from "../../reports/gate/facts.ts";
import { clip, count, oneLine } from "../../reports/text.ts";
import type { Finding, GateRecord } from "../gate/types.ts";
import type { RunRecord, Status } from "../run/record.ts";

const mostFindings: number = 8;

export const answerSchema = z.object({
  status: z.enum(Object.keys(facts.verdicts) as Status[]),
  summary: z.string(),
  findings: z.array(
    z.object({
      rule: z.string(),
      file: z.string(),
      line: z.number().optional(),
      scope: z.string().optional(),
      message: z.string(),
      call: z.object({ source: z.string(), before: z.string(), after: z.string() }).optional(),
    }),
  ),
  moreFindings: z.number().describe("How many more result.json holds."),
  notes: z.array(z.string()),
  paths: z.record(z.string(), z.string()).describe("Where the patch, tests, report and result are."),
  next: z.string(),
});

export type Answer = z.infer<typeof answerSchema>;

/** What an agent needs of a run in order to act. The rest stays in the work folder. */
export function answer(record: RunRecord | GateRecord): Answer {
  const findings = "gate" in record ? gateFindings(record) : runFindings(record);
  // A gate keeps each comparison in a folder of its own.
  const folder = "gate" in record ? join("checks", "1") : "";
  const outputs = {
    patch: !("gate" in record) && facts.hasPatch(record) && "changes.patch",
    tests: record.tests.generated > 0 && join(folder, "tests"),
    report: join(folder, "restructuring-report.md"),
    result: "result.json",
  };
  const paths = Object.entries(outputs).flatMap(([name, file]) =>
    file && existsSync(join(record.workDir, file)) ? [[name, join(record.workDir, file)]] : [],
  );
  const notes = [facts.sandboxWarning(record) ?? [], record.notes.slice(0, 3)].flat();
  const shown = findings.slice(0, mostFindings).map(shortened);
  const legend = facts.callLegend(shown.map(({ call }) => call?.source).join("\n"));
  return {
    status: record.status,
    summary: record.summary,
    findings: shown,
    moreFindings: findings.length - shown.length,
    notes: [...notes.map((note) => clip(note, 400)), ...(legend ? [legend] : [])],
    paths: Object.fromEntries(paths),
    next: nextStep(record),
  };
}

export function answerText({ status, summary, findings, moreFindings, notes, paths, next }: Answer): string {
  const paragraphs = [
    `${status}: ${oneLine(summary)}`,
    ...findings.map((one) => `${oneLine(gateFacts.where(one))}: ${gateFacts.explained(one)}`),
    moreFindings > 0 && `The result holds ${count(moreFindings, "more finding")}.`,
    notes.map((note) => `Note: ${oneLine(note)}`).join("\n"),
    Object.entries(paths)
      .map(([name, path]) => `${name}: ${oneLine(path)}`)
      .join("\n"),
    `Next: ${next}`,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function gateFindings(record: GateRecord): Answer["findings"] {
  return gateFacts.findings(record).map((finding: Finding) => {
    const { rule, file, line, scope, call } = finding;
    return { rule, file, line, scope, call, message: gateFacts.sentence(finding) };
  });
}

function runFindings(record: RunRecord): Answer["findings"] {
  return [
    ...facts.counterexamples(record).map(({ file, call, aspect, before, after }) => ({
      rule: "behaviour-changed",
      file,
      message: `A difference in ${aspect}.`,
      call: { source: call, before, after },
    })),
    ...facts.failures(record).map(({ id, message }) => ({ rule: "test-failed", file: id, message })),
    ...facts.gapGroups(record).map(({ file, scope, where, reason }) => ({
      rule: "unverified",
      file,
      scope: scope || undefined,
      message: `Not run: ${where}${scope && `, in ${scope}`} (${reason}).`,
    })),
  ];
}

function shortened({ call, message, ...rest }: Answer["findings"][number]): Answer["findings"][number] {
  const cut = call && { source: clip(call.source, 2000), before: clip(call.before, 600), after: clip(call.after, 600) };
  return { ...rest, message: clip(message, 600), call: cut };
}

function nextStep(record: RunRecord | GateRecord): string {
  const { status, workflow, workDir, root } = record;
  if (workflow === "pin") {
    if (status !== "passed") return "Make the file importable, with its dependencies installed, and call pin again.";
    return `To keep the tests, run: ${facts.copyCommand(workDir, root)}\nThen run them from the project's root: ${facts.keptTestsCommand(record)}`;
  }
  switch (status) {
    case "delivered":
      return `Read the patch. To write it to the sources, run: ${facts.applyCommand(workDir)}`;
    case "unchanged":
      return "There is nothing to apply. If you refactor by hand, call verify afterwards.";
    case "same":
      return `Go on. ${facts.verdicts.same.meaning}`;
    case "passed":
      return "Go on, and tell the user of each finding that was accepted or allowed.";
    case "differs":
      return "Change the new code so that it gives the `before` outcome, then check again. If the user asked for this change, tell them of it.";
    case "unverified":
      return "This is not a pass. Check again with a larger `budget`, or tell the user which code was not checked.";
    default:
      return ("gate" in record && gateFacts.remedies(record).join(" ")) || "Read the report, and tell the user.";
  }
}
