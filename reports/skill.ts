import { basename } from "node:path";
import type { PhaseRecord, SkillRecord } from "../src/skills/types.ts";
import { type Block, list, paragraph, type Report, table } from "./document.ts";
import { type Figure, sandboxWarning, type Tone, type Verdict } from "./facts.ts";
import { aligned, inFolder, joined, listed, painter, sandboxLines } from "./paint.ts";
import { number, oneLine } from "./text.ts";

const tones: Record<PhaseRecord["status"], Tone> = {
  complete: "good",
  failed: "bad",
  stale: "warn",
  waiting: "plain",
  running: "plain",
};

/** The report of a skill's workflow. */
export function skillReport(record: SkillRecord): Report {
  const warning = sandboxWarning(record);
  const callouts: Block[] = warning ? [{ kind: "callout", tone: "warn", text: warning }] : [];
  const rows = record.phases.map((phase) => [
    phase.name,
    { badge: phase.status, tone: tones[phase.status] },
    String(phase.versions.length),
    filesOf(phase).flatMap((file) => [{ code: file }, " "]),
    phase.summary,
  ]);
  const sections = [
    { title: "Phases", blocks: table(["Phase", "Status", "Versions", "Files", "Summary"], rows) },
    { title: "Changes", blocks: list(changeLines(record)) },
    { title: "Tokens", blocks: list(tokenFigures(record).map(({ label, value }) => `${label}: ${value}`)) },
  ];
  return {
    title: "Workflow report",
    subject: record.skill,
    verdict: verdictOf(record),
    opening: [paragraph(record.summary), ...callouts],
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}

/** The closing text of `skills run`. */
export function renderSkillSummary(record: SkillRecord, { color }: { color: boolean }): string {
  const [paint, { title, tone }] = [painter(color), verdictOf(record)];

  return joined([
    [`${paint(tone, `${title}:`)} ${oneLine(`${record.skill}, ${record.summary}`)}`],
    sandboxLines(record, paint),
    phaseLines(record.phases, color),
    listed(paint, "plain", "Changes", changeLines(record)),
    aligned(
      [
        ...tokenFigures(record),
        inFolder(record.workDir, "artifacts", "artifacts"),
        inFolder(record.workDir, "report", "report.html"),
      ],
      paint,
    ),
  ]);
}

export function phaseLines(phases: PhaseRecord[], color: boolean): string[] {
  const width = Math.max(...phases.map(({ name }) => name.length));
  return phases.map((phase) => {
    const { name, status, versions, summary } = phase;
    const detail = status === "complete" ? `v${versions.length}  ${filesOf(phase).join(", ")}` : summary;
    return `  ${painter(color)(tones[status], status.padEnd(8))}  ${oneLine(name).padEnd(width)}  ${oneLine(detail)}`.trimEnd();
  });
}

function verdictOf({ status }: SkillRecord): Verdict {
  return status === "delivered"
    ? {
        title: "Delivered",
        tone: "good",
        meaning: "Each artifact passed its checks. What they do not cover is unchecked.",
      }
    : { title: "Failed", tone: "bad", meaning: "A phase is not complete. Those that are will not be redone." };
}

function filesOf({ versions }: PhaseRecord): string[] {
  return (versions.at(-1)?.files ?? []).map((file) => basename(file));
}

function changeLines({ changes }: SkillRecord): string[] {
  return Object.entries(changes).map(([phase, { added, changed, removed }]) => {
    const kinds = Object.entries({ added, changed, removed }).filter(([, ids]) => ids.length > 0);
    return `${phase}: ${kinds.map(([kind, ids]) => `${kind} ${ids.join(", ")}`).join("; ") || "no item changed"}`;
  });
}

function tokenFigures({ tokens = {} }: SkillRecord): Figure[] {
  return Object.entries(tokens).map(([role, { input, output }]) => ({
    label: role,
    value: `${number(input)} tokens in, ${number(output)} out`,
  }));
}
