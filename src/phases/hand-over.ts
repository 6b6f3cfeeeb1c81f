import { join } from "node:path";
import { toHtml } from "../../reports/html.ts";
import { toMarkdown } from "../../reports/markdown.ts";
import { skillReport } from "../../reports/skill.ts";
import { tokensSpent } from "../agents/models/tokens.ts";
import { writeFile } from "../agents/tools.ts";
import { mindOf } from "../run/options.ts";
import { resultPath } from "../run/runs.ts";
import { count } from "../run/words.ts";
import { originOf } from "../run/workspace/origin.ts";
import type { SkillRecord } from "../skills/types.ts";
import { followedBy } from "./items.ts";
import { phaseRecords } from "./ledger.ts";
import type { SkillRun } from "./run.ts";

/** Writes the report and result.json, and gives the latter's path. */
export async function handOver(run: SkillRun): Promise<string> {
  const { manifest, master, ledger, wanted } = run;
  const { id, startedAt, root, workDir, options } = manifest;
  const { events, sandbox, work } = master.stage;
  const phases = phaseRecords(ledger);
  const open = phases.find(({ name, status }) => status !== "complete" && wanted.some((each) => each.name === name));
  const complete = phases.filter(({ status }) => status === "complete").length;
  const tally = `${complete} of ${count(phases.length, "phase")} complete.`;
  const record: SkillRecord = {
    formatVersion: 1,
    id,
    workflow: "skill",
    skill: ledger.skill,
    goal: ledger.goal,
    status: open ? "failed" : "delivered",
    summary: open ? `${tally} Phase ${open.name} is not: ${open.summary}` : tally,
    startedAt,
    seconds: Math.round(performance.now() - run.began) / 1000,
    root: originOf(root),
    workDir,
    mind: mindOf(options),
    tokens: tokensSpent(work.events),
    sandbox: { backend: sandbox.backend, widening: sandbox.widening },
    inputs: run.inputs.map(({ name }) => name),
    phases,
    changes: Object.fromEntries(
      phases.flatMap(({ name, versions }) => {
        const made = versions.slice(manifest.versionsBefore[name] ?? 0).flatMap(({ changes }) => changes ?? []);
        return made.length > 0 ? [[name, made.reduce(followedBy)]] : [];
      }),
    ),
  };
  const [keeper, report] = [master.spawn("shaseng"), skillReport(record)];
  await writeFile(keeper, join(workDir, "README.md"), toMarkdown(report));
  await writeFile(keeper, join(workDir, "report.html"), toHtml(report));
  await writeFile(keeper, resultPath(workDir), `${JSON.stringify(record, null, 2)}\n`);
  events.emit({ type: "end", status: record.status, summary: record.summary });
  return resultPath(workDir);
}
