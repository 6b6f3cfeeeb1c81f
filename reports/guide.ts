import type { RunRecord } from "../src/run/record.ts";
import type { Chart } from "./charts/draw.ts";
import { type Line, paragraph, prose, type Report, table } from "./document.ts";
import { hasPatch, subject, verdicts } from "./facts.ts";
import { beforeRelease, recheck } from "./sections/checks.ts";
import { sandboxCallout } from "./sections/verdict.ts";
import { clip, count, oneLine } from "./text.ts";

/** README.md: what the work folder holds, and how it came about. */
export function folderGuide(record: RunRecord, charts: Chart[]): Report {
  const sections: Report["sections"] = [
    { title: "What is here", blocks: table(["Path", "Holds"], contents(record, charts)) },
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

function contents(record: RunRecord, charts: Chart[]): Line[][] {
  const refactor = record.workflow === "refactor";
  const entries: [path: string, holds: string, present: boolean][] = [
    ["report.html", "Start here: the verdict, what was not verified, and the evidence.", true],
    ["restructuring-report.md", "The same report in Markdown.", true],
    ["code/", "Every file asked for, as last verified, at its path from the project's root.", refactor],
    ["changes.patch", "The change, for `xiyou apply` or `git apply`.", hasPatch(record)],
    ["tests/", "Tests of the original's behaviour. They run without xiyou.", record.inputsTried > 0],
    ["attempts/", "Each rejected attempt, with its failing cases and logs.", record.attempts.some((one) => one.folder)],
    ["charts/", "The report's charts.", charts.length > 0],
    ["result.json", "The run's record, for programs.", true],
    ["events.jsonl", "Every spawn, tool call, refusal and verdict.", true],
  ];
  const rows = entries.filter(([, , present]) => present).map(([link, holds]): Line[] => [{ link }, prose(holds)]);
  return [...rows, [{ code: "xiyou-refactor-output.zip" }, "The results in one file, to pass on."]];
}

function flowchart(record: RunRecord): string {
  const { generated, project } = record.tests;
  const rejected = record.attempts.filter(({ outcome }) => outcome !== "kept").length;
  const node = (id: string, label: string): string => `${id}["${mermaidText(label)}"]`;
  const rewriting = [
    `plan --> ${node("rewrite", `Wukong: ${count(record.steps.length, "step")}`)}`,
    "rewrite -->|candidate| explore",
    ...(rejected > 0 ? [`judge -.->|${rejected} rejected| rewrite`] : []),
  ];
  return [
    "flowchart LR",
    `${node("plan", `Tang Seng: ${clip(subject(record), 60)}`)} --> ${node("explore", `Bajie: ${count(record.inputsTried, "input")}`)}`,
    `explore --> ${node("judge", `Judge: ${count(generated + project, "test")} passed`)}`,
    ...(record.workflow === "refactor" ? rewriting : []),
    `judge --> ${node("archive", "Sha Seng: this folder")}`,
    `archive --> ${node("verdict", verdicts[record.status].title)}`,
  ].join("\n  ");
}

/** Mermaid reads HTML, Markdown and directives even inside quotes, so all other signs become entity codes. */
function mermaidText(text: string): string {
  return oneLine(text).replace(/[^\p{L}\p{N} .,:/_-]|(?<![\p{L}\p{N}])_/gu, (sign) => `#${sign.codePointAt(0)};`);
}
