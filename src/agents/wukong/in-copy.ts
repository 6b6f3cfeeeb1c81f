import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Changes } from "../../goal/types.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { removeScratch } from "../../run/scratch.ts";
import { someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { runAgentWithSkills } from "../skills/to-agent.ts";
import { useTool } from "../tools.ts";
import type { AgentEnding, AgentLaunch } from "./agent-process.ts";
import { editedFiles, type Fingerprints, fingerprints, makeWorkingCopy, restoreSnapshot } from "./working-copy.ts";

interface Task extends Omit<AgentLaunch, "cwd" | "signal"> {
  /** What the copy's files hold at the start. */
  base: Changes;
  /** Commits the base, so that an agent which undoes its own edits keeps it. */
  isBaseKept?: boolean;
}

interface Traces extends AgentEnding {
  copy: string;
  /** The files of the original and of the base. */
  before: Fingerprints;
  /** What the agent added, changed or removed, against the base. */
  edited: ProjectPath[];
  /** Set if it edited the snapshot, which has been restored. */
  tampering?: string;
}

/** Runs an outside agent in a working copy, and has `read` take its answer from there. */
export function workInCopy<T>(
  agent: Agent,
  { base, isBaseKept, ...launch }: Task,
  read: (traces: Traces, caller: Agent) => Promise<T>,
): Promise<T> {
  return useTool(agent, "outside_agent", [{ kind: "exec", target: "command" }], (caller) =>
    withCopyFolder(caller, async (copy) => {
      const { workspace, signal } = caller.stage;
      const [before] = await Promise.all([
        fingerprints(workspace.original),
        makeWorkingCopy(workspace.original, copy, base, isBaseKept),
      ]);
      const start = Object.keys(base).length > 0 ? await fingerprints(copy) : before;
      const ending = await runAgentWithSkills(caller, { ...launch, cwd: copy, signal });
      const tampered = await restoreSnapshot(workspace, before);
      const tampering =
        tampered.length > 0 ? `The agent changed ${someOf(tampered)} outside its working copy.` : undefined;
      const edited = await editedFiles(start, copy);
      return read({ ...ending, copy, before: new Map([...start, ...before]), edited, tampering }, caller);
    }),
  );
}

/** Not in Wukong's scratch folder, all of which he may write: here only the files in scope are his. */
export async function withCopyFolder<T>(agent: Agent, body: (copy: string) => Promise<T>): Promise<T> {
  const copy = await mkdtemp(join(agent.job.workspace.scratch, "..", "working-copy-"));
  try {
    return await body(copy);
  } finally {
    await removeScratch(copy);
  }
}
