import type { Gap } from "../../explore/types.ts";
import type { Judgement, SetAside } from "../../judge/types.ts";
import { readSource } from "../../languages/python/project/index.ts";
import type { Sources } from "../../languages/types.ts";
import type { Step } from "../../rewrite/types.ts";
import type { Trial } from "../bajie/index.ts";
import type { Announcement } from "../subagent.ts";
import { readingOriginals, readNote, readNotes, useTool } from "../tools.ts";
import { type Draft, replay } from "../wukong/draft.ts";
import { broken, describeViolations, type Evidence, firstFailing, runGuardrails, runJudge } from "./checks.ts";
import type { Batch, Ruling, Run } from "./run.ts";

type Finding = Omit<Ruling, "attempt" | "draft" | "trial">;

/** Judges a draft by the test runner and then the guardrails, and names the steps at fault. */
export async function examine(run: Run, batch: Batch, announced: Announcement<Draft>, trial?: Trial): Promise<Finding> {
  const { master } = run;
  const clean = { violations: [], blamed: [] };
  if (announced.status !== "done" || !trial) {
    return { ...clean, outcome: announced.status === "nothing" ? "unchanged" : "invalid", summary: announced.summary };
  }
  const candidate = await readNote(master, announced.paths.candidate);
  const { steps } = await readNote(master, announced.paths.account);
  const findings = await readNotes(master, trial.findings);
  const evidence: Evidence = { findings, testsFolder: trial.tests, projectTests: batch.projectTests };
  const byRules = !run.manifest.options.agentCommand;

  const judgement = await runJudge(run, candidate, evidence);
  const { summary } = judgement;
  if (judgement.status === "differs") {
    const differs = async (partial: Sources): Promise<boolean> =>
      (await runJudge(run, partial, evidence)).status === "differs";
    const blamed = byRules ? await bisect(run, steps, differs) : onThePath(steps, judgement);
    return { ...clean, outcome: "rejected", summary, judgement, blamed };
  }

  const missed = missedName(judgement);
  if (missed) {
    const misses = async (partial: Sources): Promise<boolean> =>
      missedName(await runJudge(run, partial, evidence)) !== undefined;
    const blamed = byRules ? await bisect(run, steps, misses) : [];
    return { ...clean, outcome: "rejected", summary: `${missed.id} ${missed.reason}.`, judgement, blamed };
  }

  const violations = broken(await runGuardrails(run, candidate));
  if (violations.length > 0) {
    // The goal is judged on the whole, and the originals are no step's doing.
    const names: string[] = violations
      .map(({ name }) => name)
      .filter((name) => name !== "goal" && name !== "originals-unchanged");
    const violates = async (partial: Sources): Promise<boolean> =>
      broken(await runGuardrails(run, partial)).some(({ name }) => names.includes(name));
    const blamed = byRules && names.length > 0 ? await bisect(run, steps, violates) : [];
    return { outcome: "invalid", summary: describeViolations(violations), judgement, violations, blamed };
  }

  if (judgement.status === "same") return { ...clean, outcome: "kept", summary, judgement };
  if (!lacksOnlyReach(judgement)) return { ...clean, outcome: "unverified", summary, judgement };
  // A rule checked its own preconditions. An agent's word is worth nothing without a test.
  if (byRules) return { ...clean, outcome: "kept", summary, judgement };
  const blamed = steps.filter((step) => !isReached(step, judgement.gaps)).map((step) => step.id);
  return { ...clean, outcome: "unverified", summary, judgement, blamed };
}

export function isReached(step: Step, gaps: Gap[]): boolean {
  return !gaps.some((gap) => gap.file === step.file && touches(step, gap.scope));
}

function touches(step: Step, scope: string): boolean {
  return [step.scope, ...step.touches].some((name) => scope === name || (name !== "" && scope.startsWith(`${name}.`)));
}

/** Changed code ran and agreed. The judge's summary is its gravest doubt, and unreached code is the mildest. */
function lacksOnlyReach({ summary, changed }: Judgement): boolean {
  return summary.startsWith("No difference was found, but changed code was not reached") && changed.lines.reached > 0;
}

/** Losing a private name is no change of behaviour, but a refactor must not break the project's tests. */
function missedName({ setAside }: Judgement): SetAside | undefined {
  return setAside.find(({ reason }) => reason.startsWith("fails only because it uses the private name"));
}

function onThePath(steps: Step[], { counterexamples }: Judgement): string[] {
  return steps
    .filter((step) =>
      counterexamples.some(({ file, through }) => file === step.file && through.some((scope) => touches(step, scope))),
    )
    .map((step) => step.id);
}

/** A rule's steps build on each other, so each run of the first few is a candidate too. */
function bisect({ master }: Run, steps: Step[], fails: (candidate: Sources) => Promise<boolean>): Promise<string[]> {
  const files = [...new Set(steps.map((step) => step.file))];
  return useTool(master, "bisect", readingOriginals(master, files), async ({ stage }) => {
    const originals = Object.fromEntries(files.map((file) => [file, readSource(stage.workspace, file)]));
    const guilty = await firstFailing(steps, (prefix) => fails(replay(originals, prefix)));
    return guilty ? [guilty.id] : [];
  });
}
