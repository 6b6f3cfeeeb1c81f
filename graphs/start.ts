import { dirname, resolve } from "node:path";
import type { Agent } from "../src/agents/agent.ts";
import { ModelError } from "../src/agents/models/errors.ts";
import type { Replies } from "../src/goal/clarify-answers.ts";
import type { DevelopOptions, DevelopRecord, GoalRecord, OptimizeOptions, OptimizeRecord } from "../src/goal/types.ts";
import type { SkillRun } from "../src/phases/run.ts";
import { UsageError } from "../src/run/errors.ts";
import { readJson } from "../src/run/files.ts";
import { finalRecord, findRun, type RunChoice } from "../src/run/find-run.ts";
import { firstCause } from "../src/run/machine-faults.ts";
import { type AnyManifest, loadManifest } from "../src/run/manifest.ts";
import type { RefactorOptions, RunHooks, RunOptions, StepQuestion } from "../src/run/options.ts";
import type { RunRecord } from "../src/run/record.ts";
import { removeScratch, scratchPath, sweepScratch } from "../src/run/scratch.ts";
import type { SkillRecord, SkillRunOptions } from "../src/skills/types.ts";
import type { Builder } from "./drive.ts";
import { beginRun, reopenRun } from "./open-run.ts";
import { resumeCommand } from "./resume-command.ts";
import type { OpenGoal } from "./start-goal.ts";
import type { Occasion } from "./start-skill.ts";
import type { Closable } from "./visit.ts";

/** An open run of any workflow. */
export interface Driven extends Closable {
  manifest: AnyManifest;
  master: Agent;
}

/** The workflows that keep checkpoints. A run opens first, so its probes boot while LangGraph loads. */
const graphs: Record<AnyManifest["workflow"], (run: never) => Promise<Builder>> = {
  refactor: async () => (await import("./refactor.ts")).refactorGraph(),
  develop: async () => (await import("./develop.ts")).developGraph(),
  optimize: async () => (await import("./optimize.ts")).optimizeGraph(),
  skill: async (run: SkillRun) => (await import("./skill.ts")).skillGraph(run),
};

const needsTerminal: string = "--interactive asks about each step, and there is no terminal to ask on.";

export async function refactor(asked: RefactorOptions, hooks: RunHooks = {}): Promise<RunRecord> {
  if (asked.interactive && !hooks.ask) throw new UsageError(`${needsTerminal} Run it in one, or leave the flag out.`);
  return driveRefactor(await beginRun(asked, hooks), hooks);
}

export async function develop(asked: DevelopOptions, hooks: RunHooks = {}): Promise<DevelopRecord> {
  return driveGoal(await (await import("./start-goal.ts")).beginGoal("develop", asked, hooks), hooks);
}

export async function optimize(asked: OptimizeOptions, hooks: RunHooks = {}): Promise<OptimizeRecord> {
  return driveGoal(await (await import("./start-goal.ts")).beginGoal("optimize", asked, hooks), hooks);
}

/** Runs the phases of a skill that are not yet complete. */
export async function runSkill(asked: SkillRunOptions, hooks: RunHooks = {}): Promise<SkillRecord> {
  return driveSkill(asked, hooks);
}

/** Verifies a phase's artifact as its owner has left it in artifacts/, and saves it as a version. */
export async function completePhase(
  { phase, ...asked }: RunOptions & { workDir: string; phase: string },
  hooks: RunHooks = {},
): Promise<SkillRecord> {
  const { skill } = (await import("../src/phases/ledger.ts")).loadLedger(resolve(asked.cwd, asked.workDir));
  return driveSkill({ ...asked, name: skill }, hooks, { byHand: phase });
}

/** Takes a run up from its last checkpoint. */
export async function resume(
  choice: RunChoice & Replies,
  hooks: RunHooks = {},
): Promise<RunRecord | GoalRecord | SkillRecord> {
  const { cwd, agreement, answers, yes } = choice;
  const folder = choice.folder ?? (await findRun(choice, "resume"));
  const [record, manifest] = [await finalRecord(folder), await loadManifest(folder)];
  const { id, root, workflow } = manifest;
  if ((agreement || answers) && (record || workflow === "refactor" || workflow === "skill"))
    throw new UsageError(`Run ${id} has no Clarify left to answer. For another agreement, start a new run.`);
  if (record) {
    await removeScratch(scratchPath(id, root));
    await sweepScratch(dirname(scratchPath(id, root)));
    hooks.onEvent?.({ type: "notice", message: `Run ${id} has already finished.` });
    return record;
  }
  if (workflow === "refactor") return driveRefactor(await reopenRun(folder, hooks), hooks);
  if (workflow === "skill") {
    // The ledger holds what is left of these, and the folder holds the inputs.
    const { redo, revise, filter, instruction, inputs, ...asked } = manifest.options;
    return driveSkill(asked, hooks, { resumed: manifest });
  }
  const replies = { agreement: agreement && resolve(cwd, agreement), answers, yes };
  return driveGoal(await (await import("./start-goal.ts")).reopenGoal(manifest, replies, hooks), hooks);
}

async function driveSkill(asked: SkillRunOptions, hooks: RunHooks, occasion?: Occasion): Promise<SkillRecord> {
  const run = await (await import("./start-skill.ts")).beginSkill(asked, hooks, occasion);
  return drive(run, hooks, async () => null);
}

function driveRefactor(run: Driven, hooks: RunHooks): Promise<RunRecord> {
  const { ask } = hooks;
  return drive(run, hooks, async (note: string) => {
    if (!ask) throw new UsageError(`${needsTerminal} Resume the run in one.`);
    const { Command } = await import("./drive.ts");
    return new Command({ resume: await ask(await readJson<StepQuestion>(note)) });
  });
}

/** LangGraph would match answers to a node's questions by their order, which changes as more become known. So they go by id. */
function driveGoal<Result>(run: OpenGoal, hooks: RunHooks): Promise<Result> {
  return drive(run, hooks, async (question) => {
    await (await import("./start-goal.ts")).settle(run, question, hooks);
    return null;
  });
}

async function drive<Result>(
  run: Driven,
  hooks: RunHooks,
  reply: (question: never) => Promise<object | null>,
): Promise<Result> {
  try {
    const [builder, { runToTheEnd }] = await Promise.all([
      graphs[run.manifest.workflow](run as never),
      import("./drive.ts"),
    ]);
    return await readJson<Result>(await runToTheEnd(builder, run, hooks, reply));
  } catch (thrown) {
    const error = firstCause(thrown);
    const command = resumeCommand(run.manifest);
    if (error instanceof ModelError) error.message += `\nFinish the run with: ${command}`;
    if (!hooks.signal?.aborted) throw error;
    throw new UsageError(`Interrupted. Finish the run with: ${command}`);
  } finally {
    await run.close();
  }
}
