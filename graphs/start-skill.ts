import { existsSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { shellCommand } from "../reports/text.ts";
import { pickSkill } from "../src/agents/disciple/pick.ts";
import { readInputs, saveInputs } from "../src/phases/inputs.ts";
import { entriesCalled, entriesFor, type Ledger, loadLedger, saveLedger, settle } from "../src/phases/ledger.ts";
import { recall } from "../src/phases/memory.ts";
import { checkRequest, placeOrders } from "../src/phases/orders.ts";
import { needsMind, workflowCalled } from "../src/phases/read.ts";
import type { SkillRun } from "../src/phases/run.ts";
import { isBehind, isEdited, publish } from "../src/phases/versions.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { NeedsMind, UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { readJson, realPath, sha256 } from "../src/run/files.ts";
import { type SkillManifest, saveManifest } from "../src/run/manifest.ts";
import type { RunHooks } from "../src/run/options.ts";
import { outsideAgentOf } from "../src/run/options.ts";
import { ledgerPath, listRuns, manifestPath, resultPath, runsFolder } from "../src/run/runs.ts";
import { newRunId, WorkFolder } from "../src/run/work-folder.ts";
import { findRoot } from "../src/run/workspace/index.ts";
import { originOf } from "../src/run/workspace/origin.ts";
import { findSkills } from "../src/skills/find.ts";
import type { SkillRunOptions, Workflow } from "../src/skills/types.ts";
import { hire, holdOpen } from "./hold-open.ts";
import type { Closable } from "./visit.ts";

export interface Occasion {
  /** The run that was interrupted. */
  resumed?: SkillManifest;
  /** The phase or group that its owner completes. */
  byHand?: string;
}

/** Checks the request and sets its stage. In a folder that holds a run of the skill, it goes on from the ledger. */
export async function beginSkill(
  asked: SkillRunOptions,
  hooks: RunHooks,
  { resumed, byHand }: Occasion = {},
): Promise<SkillRun & Closable> {
  checkRequest(asked);
  const [began, startedAt, events] = [performance.now(), new Date().toISOString(), new EventLog(hooks.onEvent)];
  const root = resumed?.root ?? findRoot(asked.cwd, asked.cwd);
  const fresh = newRunId();
  const work = new WorkFolder(realPath(resumed?.workDir ?? folderFor(asked, root) ?? join(runsFolder(root), fresh)));
  const workDir = work.path;
  const earlier = earlierLedger(workDir, asked);
  const index = findSkills(originOf(root));
  const name = asked.name ?? earlier?.skill;
  const named = name === undefined ? undefined : workflowCalled(name, index, originOf(root));

  const hired = byHand ? undefined : await hire(asked, hooks, events, resumed?.models);
  if (!hired && !asked.agentCommand && !byHand && (named?.phases.some(needsMind) ?? true))
    throw new NeedsMind(
      `${name ?? "--goal"} needs a model or an outside agent. Give --model PROVIDER:NAME or --agent-command CMD.`,
    );
  const { maxRetries, sensitiveWords } = await readConfig(root);
  const options = { ...withConfig(asked, { maxRetries, sensitiveWords }), hasModel: Boolean(hired) };
  const inputs = await readInputs(asked.inputs ?? [], asked.cwd, workDir);
  const goal = asked.goal ?? earlier?.goal;
  const plan = (workflow: Workflow): Pick<SkillRun, "workflow" | "ledger" | "wanted" | "memory"> => {
    const skill = workflow.skill.name;
    if (workflow.needsInput && inputs.length === 0) throw new UsageError(`${skill} needs a document to work from.`);
    const phases = entriesFor(workflow.phases, earlier ? loadLedger(workDir).phases : []);
    const ledger = { skill, goal, phases, inputs: sha256(JSON.stringify([goal, inputs.map(({ text }) => text)])) };
    settle(ledger);
    if (!byHand) refuseEdits(workDir, ledger);
    const wanted = byHand ? entriesCalled(ledger, byHand) : placeOrders(workDir, ledger, workflow.phases, options);
    return { workflow, ledger, wanted, memory: recall(root, skill) };
  };

  // The lock comes first, since a session begins by clearing the scratch folder of its id.
  if (earlier) work.open();
  try {
    if (earlier) await work.mend();
    const planned = named && plan(named);
    await hired?.approve(
      root,
      inputs.flatMap(({ path }) => (path && existsSync(path) ? relative(root, path) : [])),
    );
    const id =
      earlier && existsSync(manifestPath(workDir)) ? (await readJson<SkillManifest>(manifestPath(workDir))).id : fresh;
    return await holdOpen(
      { id, root, files: [], options, work, events, signal: hooks.signal },
      hired,
      async (master) => {
        if (earlier) events.saveTo(work.events);
        else
          await work.claim(
            inputs.flatMap(({ path }) => path ?? []),
            events,
          );
        events.emit({ type: resumed ? "resume" : "start", id, workDir });
        const picked = async (): Promise<string> =>
          (await pickSkill(master, goal ?? "", index.skills, outsideAgentOf(options))).name;
        const { ledger, ...rest } = planned ?? plan(workflowCalled(await picked(), index, root));
        const manifest: SkillManifest = {
          formatVersion: 1,
          workflow: "skill",
          id,
          startedAt: resumed?.startedAt ?? startedAt,
          root,
          workDir,
          options: { ...options, name: ledger.skill },
          models: hired?.settings,
          hashes: {},
          versionsBefore:
            resumed?.versionsBefore ??
            Object.fromEntries(ledger.phases.map((each) => [each.name, each.versions.length])),
        };
        // The ledger says what is left to do. An earlier run's checkpoints may rest on inputs that have changed.
        await Promise.all([work.state, resultPath(workDir)].map((path) => rm(path, { recursive: true, force: true })));
        await mkdir(work.state);
        await saveInputs(workDir, inputs);
        await saveManifest(manifest);
        saveLedger(workDir, ledger);
        for (const entry of ledger.phases) if (!byHand && isBehind(workDir, entry)) await publish(master, entry);
        const documents = inputs.map(({ name, text }) => ({ name, text }));
        return {
          ...rest,
          manifest,
          master,
          began,
          ledger,
          skills: index.skills,
          inputs: documents,
          isByHand: !!byHand,
        };
      },
    );
  } catch (error) {
    work.close();
    throw error;
  }
}

/** A revision or a redo with no folder named means the newest run of that skill. */
function folderFor({ cwd, workDir, name, redo, revise }: SkillRunOptions, root: string): string | undefined {
  if (workDir !== undefined) return resolve(cwd, workDir);
  if (!redo && !revise) return undefined;
  return listRuns(root).find((folder) => existsSync(ledgerPath(folder)) && loadLedger(folder).skill === name);
}

function earlierLedger(workDir: string, { name, goal, revise }: SkillRunOptions): Ledger | undefined {
  const refuse = (reason: string): never => {
    throw new UsageError(`Cannot use ${workDir} as the work folder: ${reason}. Choose another with --work-dir.`);
  };
  if (existsSync(ledgerPath(workDir))) {
    const ledger = loadLedger(workDir);
    const isSame = name ? name === ledger.skill : goal === ledger.goal;
    return isSame ? ledger : refuse(`it holds ${name ? "a run" : "another goal's run"} of ${ledger.skill}`);
  }
  if (revise) throw new UsageError("There is no run to revise. Name its folder with --work-dir.");
  const foreign = ["artifacts", "versions"].find((folder) => existsSync(join(workDir, folder)));
  return foreign ? refuse(`xiyou did not write ${foreign}`) : undefined;
}

function refuseEdits(workDir: string, { phases }: Ledger): void {
  const edited = phases.find((entry) => isEdited(workDir, entry));
  if (!edited) return;
  const command = shellCommand(["xiyou", "skills", "complete", workDir, edited.name]);
  throw new UsageError(`${edited.artifact} was edited. Delete it to drop the edit, or keep it with: ${command}`);
}
