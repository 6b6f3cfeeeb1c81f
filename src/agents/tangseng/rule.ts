import type { Judgement } from "../../judge/types.ts";
import { readSources } from "../../languages/source.ts";
import type { Sources } from "../../languages/types.ts";
import type { Step } from "../../rewrite/types.ts";
import { someOf } from "../../run/words.ts";
import type { Trial } from "../bajie/index.ts";
import type { Announcement } from "../subagent.ts";
import { readingOriginals, readNote, readNotes, useTool } from "../tools.ts";
import { type Draft, replay } from "../wukong/draft.ts";
import { broken, describeViolations, type Evidence, firstFailing, runGuardrails, runJudge } from "./checks.ts";
import { touches, unreachedSteps } from "./reach.ts";
import type { Batch, Ruling, Run } from "./run.ts";

export type Finding = Omit<Ruling, "attempt" | "draft" | "trial">;

/** Judges a draft by the test runner and then the guardrails, and names the steps at fault. */
export async function examine(
  run: Run,
  batch: Batch,
  announced: Announcement<Draft>,
  trial?: Trial,
  byModel: boolean = false,
): Promise<Finding> {
  const { master } = run;
  if (announced.status !== "done" || !trial) {
    const outcome = announced.status === "nothing" ? "unchanged" : "invalid";
    return { outcome, summary: announced.summary, violations: [], blamed: [], unreached: [] };
  }
  const candidate = await readNote(master, announced.paths.candidate);
  const { steps } = await readNote(master, announced.paths.account);
  const findings = await readNotes(master, trial.findings);
  const evidence: Evidence = { findings, testsFolder: trial.tests, projectTests: batch.projectTests };
  const byRules = !byModel && !run.manifest.options.agentCommand;

  // The charts load while the tests run, so as not to keep the user waiting later.
  setImmediate(() => void import("../../../reports/index.ts").then(({ warmUp }) => warmUp()));
  const judgement = await runJudge(run, candidate, evidence);
  const { summary } = judgement;
  const texts = { original: originalsOf(run, steps), candidate };
  const unreached = unreachedSteps(steps, [...judgement.gaps, ...findings.flatMap(({ dead = [] }) => dead)], texts);
  const clean = { violations: [], blamed: [], unreached };
  if (judgement.status === "differs") {
    const differs = async (partial: Sources): Promise<boolean> =>
      (await runJudge(run, partial, evidence)).status === "differs";
    const blamed = byRules ? await bisect(run, steps, differs) : onThePath(steps, judgement);
    return { ...clean, outcome: "rejected", summary, judgement, blamed };
  }

  // Losing a private name is no change of behaviour, but a refactor must not break the project's tests.
  const [missed] = judgement.missingNames;
  if (missed) {
    const misses = async (partial: Sources): Promise<boolean> =>
      (await runJudge(run, partial, evidence)).missingNames.length > 0;
    const blamed = byRules ? await bisect(run, steps, misses) : [];
    return { ...clean, outcome: "rejected", summary: `${missed.id} ${missed.reason}.`, judgement, blamed };
  }

  // Each of a model's proposals has been held to the goal by itself.
  const violations = broken(await runGuardrails(run, candidate, batch.files)).filter(
    ({ name }) => !byModel || name !== "goal",
  );
  if (violations.length > 0) {
    // The goal is judged on the whole, and the originals are no step's doing.
    const names: string[] = violations
      .map(({ name }) => name)
      .filter((name) => name !== "goal" && name !== "originals-unchanged");
    const violates = async (partial: Sources): Promise<boolean> =>
      broken(await runGuardrails(run, partial)).some(({ name }) => names.includes(name));
    const blamed = byRules && names.length > 0 ? await bisect(run, steps, violates) : [];
    return { outcome: "invalid", summary: describeViolations(violations), judgement, violations, blamed, unreached };
  }

  if (judgement.status !== "same" && !judgement.lacksOnlyReach)
    return { ...clean, outcome: "unverified", summary, judgement };
  const vouched = new Set(findings.flatMap(({ additions }) => additions?.vouched ?? []));
  const strays = findings.flatMap(({ additions }) => additions?.idle ?? []).filter((name) => !vouched.has(name));
  if (strays.length > 0)
    return { ...clean, outcome: "unverified", summary: `No test reaches the new ${someOf(strays)}.`, judgement };
  // A rule checked its own preconditions. An agent's word is worth nothing without a test.
  const areGapsTheRules = (): boolean =>
    !steps.some(({ id, rule }) => rule === "model" && unreached.includes(id)) &&
    judgement.gaps.every((gap) => unreachedSteps(steps, [gap], texts).length > 0);
  if (byRules || (byModel ? areGapsTheRules() : judgement.status === "same" && unreached.length === 0))
    return { ...clean, outcome: "kept", summary, judgement };
  const why = judgement.status === "same" ? "No difference was found, but new code can never run." : summary;
  return { ...clean, outcome: "unverified", summary: why, judgement, blamed: unreached };
}

function onThePath(steps: Step[], { counterexamples }: Judgement): string[] {
  return steps
    .filter((step) =>
      counterexamples.some(({ file, through }) => file === step.file && through.some((scope) => touches(step, scope))),
    )
    .map((step) => step.id);
}

/** A rule's steps build on each other, so each run of the first few is a candidate too. */
function bisect(run: Run, steps: Step[], fails: (candidate: Sources) => Promise<boolean>): Promise<string[]> {
  const originals = originalsOf(run, steps);
  return useTool(run.master, "bisect", readingOriginals(run.master, Object.keys(originals)), async () => {
    const guilty = await firstFailing(steps, (prefix) => fails(replay(originals, prefix)));
    return guilty ? [guilty.id] : [];
  });
}

function originalsOf({ master }: Run, steps: Step[]): Sources {
  const files = [...new Set(steps.map((step) => step.file))];
  return readSources(master.stage.workspace, files);
}
