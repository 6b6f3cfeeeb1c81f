import { join } from "node:path";
import { renderGoalReports } from "../../../reports/goal/render.ts";
import type { Changes, GoalRecord } from "../../goal/types.ts";
import { decodeSource } from "../../languages/source.ts";
import type { Sources } from "../../languages/types.ts";
import { sha256 } from "../../run/files.ts";
import { originOf } from "../../run/workspace/origin.ts";
import type { Agent } from "../agent.ts";
import { tokensSpent } from "../models/tokens.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { type Note, readFile, readNote, writeFile } from "../tools.ts";
import { saveCode } from "./code.ts";
import { saveOutputs } from "./reports.ts";
import { toolchainsOf } from "./toolchains.ts";

type Filled = "formatVersion" | "root" | "workDir" | "tokens" | "sandbox" | "toolchains" | "files";

/** A record, less what Sha Seng finds out himself. */
export type GoalOutcome<Whole = GoalRecord> = Whole extends unknown ? Omit<Whole, Filled> : never;

export interface AttemptCard extends TaskCard {
  name: number | "baseline" | "final";
  changes?: Note<Changes>;
  /** Raw output, by file name. */
  logs: Record<string, string | undefined>;
}

export interface HandOverCard extends TaskCard {
  /** All that is delivered. */
  changes: Note<Changes>;
  outcome: GoalOutcome;
}

/** Saves an attempt's version and raw output. `folder` leads there from the work folder. */
export async function keepAttempt(card: AttemptCard, agent: Agent): Promise<Announcement<{ folder: string }>> {
  const folder = `attempts/${card.name}`;
  const path = join(agent.stage.work.path, folder);
  if (card.changes) await saveCode(agent, path, [], await readNote(agent, card.changes));
  for (const [name, text] of Object.entries(card.logs))
    if (text !== undefined) await writeFile(agent, join(path, name), text);
  return { status: "done", summary: `Saved ${folder}.`, paths: { folder }, isRoutine: true };
}

/** The Handoff of `develop` and `optimize`: the code, the patch, the reports and the zip. */
export async function handOver(card: HandOverCard, agent: Agent): Promise<Announcement<{ record: Note<GoalRecord> }>> {
  const { workspace, sandbox, work } = agent.stage;
  const changes = await readNote(agent, card.changes);
  const saved = await saveCode(agent, work.path, card.files, changes);
  const files = saved.map(({ path, before, after }) => ({
    path,
    originalHash: before ? sha256(before) : null,
    resultHash: after ? sha256(after) : null,
  }));
  const record: GoalRecord = {
    formatVersion: 1,
    ...card.outcome,
    root: originOf(workspace.root),
    workDir: work.path,
    tokens: tokensSpent(work.events),
    sandbox: { backend: sandbox.backend, widening: sandbox.widening },
    toolchains: toolchainsOf(workspace, card.files).toolchains,
    files,
  };
  const textsOf = (side: "before" | "after"): Sources =>
    Object.fromEntries(
      saved.flatMap(({ path, [side]: bytes }) => (bytes && path in changes ? [[path, decodeSource(path, bytes)]] : [])),
    );
  const logs: Record<string, string> = {};
  for (const run of [record.baseline, record.final])
    if (run?.log) logs[run.log] = String(await readFile(agent, join(work.path, run.log)).catch(() => ""));
  const evidence = { original: textsOf("before"), result: textsOf("after"), logs };
  const path = await saveOutputs(agent, record, () => renderGoalReports(record, evidence));
  return { status: "done", summary: "Wrote the reports and the zip.", paths: { record: path } };
}
