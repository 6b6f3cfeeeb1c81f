import type { GuardrailResult } from "../../judge/types.ts";
import { relatedTests } from "../../languages/python/project/index.ts";
import type { Sources } from "../../languages/types.ts";
import { bajie } from "../bajie/index.ts";
import { reading, readNote, readNotes, useTool } from "../tools.ts";
import { broken, describeViolations, firstFailing, runGuardrails, runJudge } from "./checks.ts";
import type { BatchResult, Run } from "./run.ts";

/** Modules that passed alone must pass together. One that does not is withdrawn, and the rest are tried again. */
export async function judgeTogether(
  run: Run,
  results: BatchResult[],
): Promise<{ results: BatchResult[]; projectTestsPassed?: number }> {
  const kept = results.filter((result) => result.kept);
  if (kept.length === 0 || results.length === 1) return { results };
  const { workspace } = run.master.stage;
  let reason = "";
  let projectTestsPassed = 0;
  const fails = async (group: BatchResult[]): Promise<boolean> => {
    const rulings = await readNotes(
      run.master,
      group.flatMap((result) => result.kept ?? []),
    );
    const findings = rulings.flatMap((ruling) => ruling.trial?.findings ?? []);
    const files = group.flatMap(({ batch }) => batch.files);
    const { paths } = await run.master.call(bajie.gather, { files, findings });
    const judgement = await runJudge(run, await keptCode(run, group), {
      findings: await readNotes(run.master, findings),
      testsFolder: paths.tests,
      projectTests: await useTool(run.master, "related_tests", reading(workspace.original), () =>
        relatedTests(workspace, files),
      ),
    });
    projectTestsPassed = judgement.passed.project;
    if (judgement.status === "differs") reason = judgement.summary;
    return judgement.status === "differs";
  };
  if (!(await fails(kept))) return { results, projectTestsPassed };
  const guilty = await firstFailing(kept, fails);
  const fault = `It passed its nearest tests, but not all the tests with the other changed files. ${reason}`;
  return judgeTogether(
    run,
    results.map((result) => (result === guilty ? withdrawn(result, fault) : result)),
  );
}

/** The golden headband, on all that is about to be delivered. If it does not hold, nothing is. */
export async function applyGuardrails(
  run: Run,
  results: BatchResult[],
): Promise<{ results: BatchResult[]; guardrails: GuardrailResult[] }> {
  const hasChanges = results.some(({ kept }) => kept);
  // A batch is kept only once its code has passed every guardrail. Since then, only the user's files can have changed.
  const guardrails = (await runGuardrails(run, {}, Object.keys(run.manifest.hashes))).filter(
    ({ name }) => hasChanges || name === "originals-unchanged",
  );
  const fault = describeViolations(broken(guardrails));
  return { guardrails, results: fault ? results.map((result) => withdrawn(result, fault)) : results };
}

async function keptCode({ master }: Run, results: BatchResult[]): Promise<Sources> {
  const code: Sources = {};
  for (const { draft } of await readNotes(
    master,
    results.flatMap((result) => result.kept ?? []),
  )) {
    Object.assign(code, await readNote(master, draft.candidate));
  }
  return code;
}

function withdrawn(result: BatchResult, fault: string): BatchResult {
  return { ...result, status: "needs-human", kept: undefined, fault };
}
