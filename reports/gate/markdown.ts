import type { Finding, GateRecord } from "../../src/gate/types.ts";
import { type Block, foldedAfter, list, paragraph, prose, table } from "../document.ts";
import { sandboxWarning, verdicts } from "../facts.ts";
import { block } from "../markdown.ts";
import { clip, count } from "../text.ts";
import * as facts from "./facts.ts";

/** GitHub drops a step summary of more than 1 MiB. */
const most: { findings: number; files: number; notes: number } = { findings: 40, files: 200, notes: 20 };

/** For a step summary, or a comment on a pull request. */
export function gateMarkdown(record: GateRecord): string {
  const { title, tone, meaning } = verdicts[record.status];
  const warnings = [tone === "warn" ? meaning : [], sandboxWarning(record) ?? []].flat();
  const findings = facts.findings(record);
  const { judged, others } = facts.files(record);
  const rows = [
    ...judged.slice(0, most.files).map((file) => [{ code: facts.fileName(file) }, file.status, facts.reach(file)]),
    ...others.map(({ status, paths }) => [{ code: paths }, status, ""]),
  ];
  const blocks: Block[] = [
    paragraph(record.summary),
    ...warnings.map((text): Block => ({ kind: "callout", tone: "warn", text: prose(text) })),
    ...foldedAfter(10, findings.slice(0, most.findings), (some) => some.flatMap(finding)),
    ...leftOut(findings.length - most.findings, "more finding"),
    ...section("Files", table(["File", "Result", "Checked"], rows)),
    ...leftOut(judged.length - most.files, "more file"),
    ...section("Notes", list(record.notes.slice(0, most.notes).map((note) => prose(clip(note, 400))))),
    ...leftOut(record.notes.length - most.notes, "more note"),
    ...section("What to do", list(facts.remedies(record))),
    paragraph(facts.comparison(record)),
  ];
  return `${[`## xiyou gate: ${title}`, ...blocks.map(block)].join("\n\n")}\n`;
}

function finding(one: Finding): Block[] {
  return [
    { kind: "heading", text: [`${facts.title(one)}: `, { code: facts.where(one) }] },
    paragraph(clip(facts.sentence(one), 600)),
    ...(one.call ? [{ kind: "code", language: "text", text: facts.callText(one.call) } as const] : []),
  ];
}

function section(title: string, blocks: Block[]): Block[] {
  return blocks.length > 0 ? [{ kind: "heading", text: title }, ...blocks] : [];
}

function leftOut(amount: number, noun: string): Block[] {
  return amount > 0 ? [paragraph(`\`result.json\` holds ${count(amount, noun)}.`)] : [];
}
