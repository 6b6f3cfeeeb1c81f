import type { RunRecord } from "../src/run/record.ts";
import type { Chart } from "./charts/draw.ts";
import { type Block, type Line, paragraph, prose, type Report, table } from "./document.ts";
import { hasPatch, subject, verdicts } from "./facts.ts";
import { beforeRelease, recheck } from "./sections/checks.ts";
import { sandboxCallout } from "./sections/verdict.ts";
import { clip, count, oneLine } from "./text.ts";

/** README.md: what the work folder holds, and how it came about. */
export function folderGuide(record: RunRecord, charts: Chart[]): Report {
  const present = {
    code: record.workflow === "refactor",
    patch: hasPatch(record),
    tests: record.inputsTried > 0,
    attempts: record.attempts.some((one) => one.folder),
    charts: charts.length > 0,
  };
  const sections: Report["sections"] = [
    { title: "What is here", blocks: folderContents(present) },
    { title: "How it was made", blocks: [{ kind: "code", language: "mermaid", text: flowchart(record) }] },
    { title: "Check it yourself", blocks: recheck(record) },
    { title: "Before release", blocks: beforeRelease(record) },
  ];
  const verdict = verdicts[record.status];
  return {
    title: `xiyou ${record.workflow}`,
    subject: subject(record),
    verdict,
    opening: [paragraph(record.summary), paragraph(verdict.meaning), ...sandboxCallout(record)],
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

export function folderContents(has: Record<"code" | "patch" | "tests" | "attempts" | "charts", boolean>): Block[] {
  const entries: [path: string, holds: string, present: boolean][] = [
    ["report.html", "Start here: the verdict, what was not verified, and the evidence.", true],
    ["restructuring-report.md", "The same report in Markdown.", true],
    ["code/", "Every file asked for, as last verified, at its path from the project's root.", has.code],
    ["changes.patch", "The change, for `xiyou apply` or `git apply`.", has.patch],
    ["tests/", "Tests of the original's behaviour. They run without xiyou.", has.tests],
    ["attempts/", "The attempts that the report names, with their code and logs.", has.attempts],
    ["charts/", "The report's charts.", has.charts],
    ["result.json", "The run's record, for programs.", true],
    ["events.jsonl", "Every spawn, tool call, refusal and verdict.", true],
  ];
  const rows = entries.filter(([, , present]) => present).map(([link, holds]): Line[] => [{ link }, prose(holds)]);
  return table(
    ["Path", "Holds"],
    [...rows, [{ code: "xiyou-refactor-output.zip" }, "The results in one file, to pass on."]],
  );
}

function flowchart(record: RunRecord): string {
  const { generated, project } = record.tests;
  const rejected = record.attempts.filter(({ outcome }) => outcome !== "kept").length;
  const rewriting = [
    `plan --> ${mermaidNode("rewrite", `Wukong: ${count(record.steps.length, "step")}`)}`,
    "rewrite -->|candidate| explore",
    ...(rejected > 0 ? [`judge -.->|${rejected} rejected| rewrite`] : []),
  ];
  return [
    "flowchart LR",
    `${mermaidNode("plan", `Tang Seng: ${clip(subject(record), 60)}`)} --> ${mermaidNode("explore", `Bajie: ${count(record.inputsTried, "input")}`)}`,
    `explore --> ${mermaidNode("judge", `Judge: ${count(generated + project, "test")} passed`)}`,
    ...(record.workflow === "refactor" ? rewriting : []),
    `judge --> ${mermaidNode("archive", "Sha Seng: this folder")}`,
    `archive --> ${mermaidNode("verdict", verdicts[record.status].title)}`,
  ].join("\n  ");
}

export function mermaidNode(id: string, label: string): string {
  return `${id}["${mermaidText(label)}"]`;
}

/** Mermaid reads HTML, Markdown and directives even inside quotes, so all other signs become entity codes. */
function mermaidText(text: string): string {
  return oneLine(text).replace(/[^\p{L}\p{N} .,:/_-]|(?<![\p{L}\p{N}])_/gu, (sign) => `#${sign.codePointAt(0)};`);
}
