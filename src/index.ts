export { Refusal } from "./agents/agent.ts";
export type { Finding, GateRecord } from "./gate/types.ts";
export { OpenQuestion } from "./goal/clarify-open.ts";
export type { Agreement, DevelopRecord, GoalRecord, OptimizeRecord, Question } from "./goal/types.ts";
export type { Graph, GraphInput, GraphOptions, GraphOutcome } from "./library/graphs.ts";
export { createGateGraph, createPinGraph, createRefactorGraph, createVerifyGraph } from "./library/graphs.ts";
export type { Brief, Mind, Tools } from "./library/mind.ts";
export { defineRole, type RoleDefinition, readRole } from "./library/roles.ts";
export {
  apply,
  completePhase,
  develop,
  gate,
  optimize,
  pin,
  refactor,
  resume,
  runSkill,
  verify,
} from "./library/runs.ts";
export { type Spawned, type SpawnOptions, spawn } from "./library/spawn.ts";
export type * from "./library/types.ts";
export { phasesOf, reopenPhase } from "./phases/owner.ts";
export { planTask } from "./plan/index.ts";
export type { Plan } from "./plan/types.ts";
export { openQueue, type QueuePlace } from "./queue/index.ts";
export { type Adding, readTaskFiles, toNewTasks } from "./queue/task-file.ts";
export type { Claim, Ending, NewTask, Queue, Task, TaskStatus, Transition } from "./queue/types.ts";
export { applyTask } from "./queue/worker/apply.ts";
export { drain } from "./queue/worker/drain.ts";
export type { Applied } from "./run/apply.ts";
export { UsageError } from "./run/errors.ts";
export type { RunEvent } from "./run/events.ts";
export type { Reply, StepQuestion } from "./run/options.ts";
export type { RunRecord, Status } from "./run/record.ts";
export type { PhaseRecord, SkillRecord } from "./skills/types.ts";
