import { join, relative } from "node:path";
import { makeZip, type OutputFile, renderReports } from "../../../reports/index.ts";
import type { Sources } from "../../languages/types.ts";
import type { RunRecord } from "../../run/record.ts";
import { resultPath } from "../../run/runs.ts";
import type { Agent } from "../agent.ts";
import { listFiles, type Note, readFile, useTool, writeFile } from "../tools.ts";

export function saveReports(
  agent: Agent,
  record: RunRecord,
  sources: { original: Sources; result: Sources },
): Promise<Note<RunRecord>> {
  return saveOutputs(agent, record, () => renderReports(record, sources));
}

/** The reports of any workflow, the zip, and last result.json, which marks the run as finished. */
export async function saveOutputs<Result>(
  agent: Agent,
  record: Result,
  render: () => Promise<OutputFile[]>,
): Promise<Note<Result>> {
  const work = agent.stage.work.path;
  const reports = await useTool(agent, "render_reports", [], render);
  for (const { path, bytes } of reports) await writeFile(agent, join(work, path), bytes);

  const result = Buffer.from(`${JSON.stringify(record, null, 2)}\n`);
  const zipped: OutputFile[] = [...reports, { path: "result.json", bytes: result }];
  for (const name of ["code", "tests", "attempts", "changes.patch", "agreement.json", "events.jsonl"]) {
    for (const path of await listFiles(agent, join(work, name))) {
      zipped.push({ path: relative(work, path), bytes: await readFile(agent, path) });
    }
  }
  await writeFile(agent, join(work, "xiyou-refactor-output.zip"), makeZip(zipped));
  await writeFile(agent, resultPath(work), result);
  return resultPath(work);
}
