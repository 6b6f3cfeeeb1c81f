import { join } from "node:path";
import { toMarkdown } from "../../../reports/markdown.ts";
import { outline } from "../../../reports/outline.ts";
import type { Findings } from "../../explore/types.ts";
import type { Strength } from "../../judge/strength/index.ts";
import type { Judgement } from "../../judge/types.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import type { RunRecord } from "../../run/record.ts";
import { resultPath } from "../../run/runs.ts";
import type { Agent } from "../agent.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { type Note, readNote, readNotes, readOriginals, useTool, writeFile, writeNote } from "../tools.ts";
import { examinationRecord } from "./examination-record.ts";

export interface ReportCard extends TaskCard {
  run: Pick<RunRecord, "id" | "startedAt" | "seconds" | "seed">;
  cosmetic: ProjectPath[];
  doubts: string[];
  notes: string[];
  findings: Note<Findings>[];
  candidate?: Note<Sources>;
  judgement?: Note<Judgement>;
  strength?: Note<Strength>;
}

/** The record of a `verify` or a `pin`, and its report in Markdown alone: charts would take longer than the search. */
export async function report(card: ReportCard, agent: Agent): Promise<Announcement<{ record: Note<RunRecord> }>> {
  const work = agent.stage.work.path;
  const original = await readOriginals(
    agent,
    card.files.filter((file) => !card.cosmetic.includes(file)),
  );
  const candidate = card.candidate && (await readNote(agent, card.candidate));
  const record = examinationRecord(card, agent.stage, {
    candidate,
    findings: await readNotes(agent, card.findings),
    judgement: card.judgement && (await readNote(agent, card.judgement)),
    strength: card.strength && (await readNote(agent, card.strength)),
  });
  const markdown = await useTool(agent, "render_reports", [], () =>
    toMarkdown(outline(record, { original, result: candidate ?? {} }, [])),
  );
  const compared = Object.entries(candidate ?? {}).filter(([file]) => !card.cosmetic.includes(file));
  if (candidate) await writeNote(agent, "sides", { original, result: Object.fromEntries(compared) });
  await writeFile(agent, join(work, "restructuring-report.md"), markdown);
  await writeFile(agent, resultPath(work), `${JSON.stringify(record, null, 2)}\n`);
  return { status: "done", summary: "Saved the report.", paths: { record: resultPath(work) } };
}
