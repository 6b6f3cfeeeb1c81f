import type { GuardrailResult } from "../../judge/types.ts";
import { importersOf, relatedTests } from "../../languages/across.ts";
import type { Sources } from "../../languages/types.ts";
import { count } from "../../run/words.ts";
import { bajie } from "../bajie/index.ts";
import { reading, readNote, readNotes, useTool } from "../tools.ts";
import { broken, describeViolations, firstFailing, runGuardrails, runJudge } from "./checks.ts";
import type { Batch, BatchResult, Run } from "./run.ts";

/**
 * Modules that passed alone must pass together. One that does not is withdrawn, and the rest are tried again.
 * If it has met only its nearest tests, it is first done anew with all of them, to drop only the steps at fault.
 */
export async function judgeTogether(
  run: Run,
  results: BatchResult[],
  redo: (batch: Batch) => Promise<BatchResult>,
): Promise<{ results: BatchResult[]; projectTestsPassed?: number }> {
  const kept = results.filter((result) => result.kept);
  if (kept.length === 0 || results.length === 1) return { results };
  const { workspace } = run.master.stage;
  let reason = "";
  let projectTestsPassed = 0;
  const fails = async (group: BatchResult[]): Promise<boolean> => {
    const files = group.flatMap(({ batch }) => batch.files);
    const [projectTests, importers] = await useTool(run.master, "related_tests", reading(workspace.original), () =>
      Promise.all([relatedTests(workspace, files), importersOf(workspace, files)]),
    );
    // Bajie's suite for a module that imports no changed one would only repeat the run that it has passed.
    const affected = group.filter(({ batch }) => batch.files.some((file) => importers.has(file)));
    const rulings = await readNotes(
      run.master,
      affected.flatMap((result) => result.kept ?? []),
    );
    const findings = rulings.flatMap((ruling) => ruling.trial?.findings ?? []);
    const { paths } = await run.master.call(bajie.gather, { files, findings });
    if (projectTests.length > 0) {
      const message = `Running ${count(projectTests.length, "test file")} of yours on the changes together.`;
      run.master.stage.events.emit({ type: "notice", message });
    }
    const judgement = await runJudge(run, await keptCode(run, group), {
      // Only a failure counts here, and to close gaps would trace the whole suite on both versions.
      findings: (await readNotes(run.master, findings)).map((found) => ({ ...found, gaps: [] })),
      testsFolder: paths.tests,
      projectTests,
    });
    projectTestsPassed = judgement.passed.project;
    const [missed] = judgement.missingNames;
    const failure = judgement.status === "differs" ? judgement.summary : missed && `${missed.id} ${missed.reason}.`;
    reason = failure ?? reason;
    return failure !== undefined;
  };
  if (!(await fails(kept))) return { results, projectTestsPassed };
  const guilty = (await firstFailing(kept, fails)) as BatchResult;
  const { batch } = guilty;
  const projectTests = await useTool(run.master, "related_tests", reading(workspace.original), () =>
    relatedTests(workspace, batch.files),
  );
  const fault = `It passed alone, but not together with the other changed files. ${reason}`;
  const canRedo = projectTests.length > batch.projectTests.length;
  // The fault may lie with a model's step in any file so far, and must not cost the rules' steps.
  const suspect = !canRedo && kept.slice(0, kept.indexOf(guilty) + 1).findLast(({ byRules }) => byRules);
  if (suspect) {
    const byRules = {
      ...suspect,
      ...suspect.byRules,
      kept: suspect.byRules?.kept,
      byRules: undefined,
      modelFault: fault,
    };
    return judgeTogether(run, results.with(results.indexOf(suspect), byRules), redo);
  }
  const instead = canRedo ? await redo({ ...batch, id: `${batch.id}-again`, projectTests }) : withdrawn(guilty, fault);
  return judgeTogether(
    run,
    results.map((result) => (result === guilty ? instead : result)),
    redo,
  );
}

/** The golden headband, on all that is about to be delivered. If it does not hold, nothing is. */
export async function applyGuardrails(
  run: Run,
  results: BatchResult[],
): Promise<{ results: BatchResult[]; guardrails: GuardrailResult[] }> {
  const changed = results.flatMap(({ kept, batch }) => (kept ? batch.files : []));
  // A batch is kept only once its code has passed every guardrail. Since then, only the user's files can have changed.
  const guardrails = (await runGuardrails(run, {}, Object.keys(run.manifest.hashes), changed)).filter(
    ({ name }) => changed.length > 0 || name === "originals-unchanged",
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
