import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { PatchedFile } from "../../../reports/index.ts";
import { measure } from "../../languages/questions.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { Metrics, Sources } from "../../languages/types.ts";
import { sha256 } from "../../run/files.ts";
import type { FileRecord, RunRecord } from "../../run/record.ts";
import type { Agent } from "../agent.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { describeFailure } from "../tangseng/failure.ts";
import type { BatchResult } from "../tangseng/run.ts";
import { listFiles, type Note, readOriginals, writeFile } from "../tools.ts";
import { saveCode } from "./code.ts";
import { coverageOf } from "./coverage.ts";
import { attemptFolder, attemptsOf, type History, isDelivered, type Round, readHistory } from "./history.ts";
import { buildRecord, type Outcome } from "./record.ts";
import { saveReports } from "./reports.ts";

export interface ArchiveCard
  extends TaskCard,
    Pick<Outcome, "manifest" | "guardrails" | "seconds" | "projectTestsPassed" | "outage"> {
  results: BatchResult[];
}

const unmeasured: Metrics = { lines: 0, complexity: 0, excess: 0, duplicatedLines: 0, functions: [] };

/** Fills the work folder: the code as last verified, the patch, the rejected attempts and the reports. */
export async function archive(card: ArchiveCard, agent: Agent): Promise<Announcement<{ record: Note<RunRecord> }>> {
  const work = agent.stage.work.path;
  const histories: History[] = [];
  for (const result of card.results) histories.push(await readHistory(agent, result));
  const original = await readOriginals(
    agent,
    histories.flatMap(({ batch }) => batch.files),
  );
  const result: Sources = Object.assign({}, original, ...histories.map(({ kept }) => kept?.candidate));

  const changed = Object.fromEntries(Object.entries(result).filter(([file, text]) => text !== original[file]));
  const saved = await saveCode(agent, work, card.files, changed);
  for (const history of histories) {
    for (const round of attemptsOf(history).filter((each) => !isDelivered(history, each))) {
      await saveAttempt(agent, join(work, attemptFolder(history, round, histories.length === 1)), round);
    }
  }

  const historyOf = new Map(histories.flatMap((history) => history.batch.files.map((file) => [file, history])));
  const files: FileRecord[] = [];
  for (const file of saved) {
    const history = historyOf.get(file.path);
    if (history) files.push(fileRecord(file, history, changed[file.path]));
    // The parser's native trees are freed only when the event loop turns.
    await setImmediate();
  }
  const hasTests = (await listFiles(agent, join(work, "tests"))).length > 0;
  const record = buildRecord({ ...card, histories, files, hasTests }, agent.stage);
  const path = await saveReports(agent, record, { original, result });
  return { status: "done", summary: "Wrote the reports and the zip.", paths: { record: path } };
}

async function saveAttempt(agent: Agent, folder: string, round: Round): Promise<void> {
  await saveCode(agent, folder, Object.keys(round.candidate), round.candidate);
  const texts = {
    "failure.md": `${describeFailure(round)}\n`,
    "tests.log": round.judgement?.log,
    "agent.log": round.log,
  };
  for (const [name, text] of Object.entries(texts)) if (text) await writeFile(agent, join(folder, name), text);
}

function fileRecord({ path, before, after }: PatchedFile, history: History, newText: string | undefined): FileRecord {
  const metrics = history.measurements[path] ?? unmeasured;
  const findings = [...(history.telling?.findings ?? []), ...history.learnt].find(({ file }) => file === path);
  const coverage = coverageOf(findings);
  return {
    path,
    originalHash: sha256(before ?? ""),
    resultHash: sha256(after ?? ""),
    metrics: languageOf(path) && { before: metrics, after: newText === undefined ? metrics : measure(path, newText) },
    ranIn: findings?.ranIn,
    coverage: coverage && { before: coverage.original, after: newText === undefined ? undefined : coverage.candidate },
  };
}
