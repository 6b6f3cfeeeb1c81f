import type { Findings } from "../../explore/types.ts";
import type { GuardrailResult, SetAside } from "../../judge/types.ts";
import { inSeconds } from "../../run/duration.ts";
import type { RunRecord } from "../../run/record.ts";
import { bajie } from "../bajie/index.ts";
import { shaseng } from "../shaseng/index.ts";
import { type Note, readNotes } from "../tools.ts";
import { runJudge } from "./checks.ts";
import type { BatchResult, Run } from "./run.ts";

export interface Accepted {
  results: BatchResult[];
  guardrails: GuardrailResult[];
  projectTestsPassed?: number;
}

/** Has Bajie hand over a suite for each batch: the last that the judge ran, else the one that pins the original. */
export async function publishTests(run: Run, results: BatchResult[]): Promise<void> {
  const { master } = run;
  const findings: Note<Findings>[] = [];
  const setAside: SetAside[] = [];
  for (const { kept, rulings, lesson } of results) {
    const last = (await readNotes(master, kept ? [kept] : rulings)).findLast((ruling) => ruling.judgement);
    const trial = last?.trial ?? lesson;
    if (!trial) continue;
    const judgement =
      last?.judgement ??
      (await runJudge(
        run,
        {},
        { findings: await readNotes(master, trial.findings), testsFolder: trial.tests, projectTests: [] },
      ));
    findings.push(...trial.findings);
    setAside.push(...judgement.setAside);
  }
  await master.call(bajie.publish, { files: results.flatMap(({ batch }) => batch.files), findings, setAside });
}

export async function archive({ master, manifest, began }: Run, accepted: Accepted): Promise<Note<RunRecord>> {
  const seconds = inSeconds(performance.now() - began);
  const card = { files: Object.keys(manifest.hashes), manifest, seconds, ...accepted };
  return (await master.call(shaseng.archive, card)).paths.record;
}
