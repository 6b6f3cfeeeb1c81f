import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import * as z from "zod";
import { Agent } from "../agents/agent.ts";
import { hireModels } from "../agents/models/hire.ts";
import { runWithTools } from "../agents/models/run-with-tools.ts";
import type { Role } from "../agents/permissions.ts";
import { withSession } from "../agents/session.ts";
import { type Announcement, subagent, type TaskCard } from "../agents/subagent.ts";
import { findTargets } from "../agents/tangseng/validate.ts";
import { UsageError } from "../run/errors.ts";
import { EventLog } from "../run/events.ts";
import { filesUnder } from "../run/files.ts";
import { type RunHooks, splitModels } from "../run/options.ts";
import { runOptions } from "../run/schemas.ts";
import { newRunId, workFolderFor } from "../run/work-folder.ts";
import { type Mind, runMind } from "./mind.ts";
import { asRole, type RoleDefinition } from "./roles.ts";
import { callback, modelChoice, running } from "./running.ts";
import type { CommonOptions, Hooks, ModelOptions, Running } from "./types.ts";

export interface SpawnOptions
  extends Omit<CommonOptions, "testFramework" | "testCommand" | "seed" | "budget">,
    Omit<ModelOptions, "topModel" | "approveCost">,
    Hooks {
  task: string;
  /** The source files, or folders, that the task is about. */
  paths: string[];
  /** Give either a function or a model that can call tools: a chat model, or PROVIDER:NAME. */
  mind?: Mind;
  model?: BaseChatModel | string;
  /** How often the model may answer. By default 25. */
  maxTurns?: number;
}

export interface Spawned {
  status: "done" | "nothing" | "failed";
  summary: string;
  workDir: string;
  /** The files that the role left in `{work}`. */
  files: string[];
}

const spawnOptions = runOptions.omit({ testFramework: true, testCommand: true, seed: true, budget: true }).extend({
  task: z.string().min(1),
  paths: z.array(z.string().min(1)),
  mind: callback<Mind>(),
  ...z.object(modelChoice).omit({ topModel: true, approveCost: true }).shape,
  maxTurns: z.int().min(1).optional(),
});

type Request = z.output<typeof spawnOptions>;

/** Has Tang Seng give one task to a role of the caller's, on a snapshot of the project. */
export function spawn(role: RoleDefinition, options: SpawnOptions): Running<Spawned> {
  return running("spawn()", spawnOptions, options, (request, hooks) => runRole(asRole(role), request, hooks));
}

async function runRole(role: Role, options: Request, { signal, onEvent }: RunHooks): Promise<Spawned> {
  const [id, events] = [newRunId(), new EventLog(onEvent)];
  const hired = options.model ? hireModels(options, splitModels(options)[0], events) : undefined;
  // A role of the caller's has the settings of the primary role.
  const callee = subagent(role, { work: mindOf(options, hired?.models?.wukong) }).work;
  const { root, files } = await findTargets(options.paths, options.cwd, "spawn", events);
  const work = workFolderFor(options, root, id);
  // Not the whole work folder: a role must not be able to edit its log, or leave a run there to be resumed.
  const output = join(work.path, "code");

  return withSession({ id, root, files, options, work, events, signal }, async ({ stage, role: master }) => {
    await work.claim(
      files.map((file) => join(root, file)),
      events,
    );
    mkdirSync(output);
    stage.places.work = [output];
    stage.caps = hired?.caps;
    events.emit({ type: "start", id, workDir: work.path });
    const parent = new Agent(stage, { ...master, own: { ...master.own, calls: [...master.own.calls, role.name] } });
    const { status, summary } = await parent.call(callee, { files });
    events.emit({ type: "end", status, summary });
    return { status, summary, workDir: work.path, files: await filesUnder(output) };
  }).finally(() => work.close());
}

function mindOf(
  { task, mind, maxTurns }: Request,
  model?: BaseChatModel,
): (card: TaskCard, agent: Agent) => Promise<Announcement> {
  if (mind && !model) return ({ files }, agent) => runMind(agent, mind, { task, files });
  if (model && !mind) return ({ files }, agent) => runWithTools(agent, model, { task, files, maxTurns });
  throw new UsageError('spawn(): Give either "mind" or "model".');
}
