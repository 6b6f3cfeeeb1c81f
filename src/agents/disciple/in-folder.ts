import { existsSync } from "node:fs";
import { lstat, readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { writeAtomically } from "../../run/files.ts";
import type { OutsideAgent } from "../../run/options.ts";
import { someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { vaultOf } from "../models/vault.ts";
import { useTool } from "../tools.ts";
import { runAgentCommand } from "../wukong/agent-process.ts";
import { withCopyFolder } from "../wukong/in-copy.ts";
import { editedFiles, fingerprints, restoreSnapshot } from "../wukong/working-copy.ts";

interface Task extends OutsideAgent {
  card: string;
  attempt: number;
  phase: string;
  /** The one file that the agent may write. */
  artifact: string;
  files: Record<string, string | Uint8Array>;
  showsProject?: boolean;
}

/** With a fault, the attempt is void and has no text. */
interface Left {
  log: string;
  text?: string;
  fault?: string;
}

const mostArtifactBytes: number = 10 * 1024 * 1024;

/** Runs an outside agent once, in a new folder, and takes one file from it. */
export function workInFolder(agent: Agent, task: Task): Promise<Left> {
  const { card, phase, artifact, files, showsProject, ...launch } = task;
  const { workspace, signal } = agent.stage;
  const vault = vaultOf(agent.stage);
  return useTool(agent, "outside_agent", [], (caller) =>
    withCopyFolder(caller, async (cwd) => {
      for (const [name, data] of Object.entries(files)) await writeAtomically(join(cwd, name), data);
      // Only a snapshot can be restored, so the user's own files are never linked.
      const hasSnapshot = workspace.original !== workspace.root && existsSync(workspace.original);
      if (showsProject && hasSnapshot) await symlink(workspace.original, join(cwd, "project"));
      const [before, project] = await Promise.all([fingerprints(cwd), hasSnapshot && fingerprints(workspace.original)]);
      const path = join(cwd, artifact);
      const env = { XIYOU_PHASE: phase, XIYOU_ARTIFACT: path };
      const ending = await runAgentCommand({ ...launch, input: vault.hide(card), cwd, env, signal });
      const log = vault.hide(ending.log);
      const strays = [
        ...(await editedFiles(before, cwd)).filter((file) => file !== artifact),
        ...(project ? await restoreSnapshot(workspace, project) : []).map((file) => `project/${file}`),
      ];
      if (strays.length > 0)
        return {
          log,
          fault: `The attempt is void: the agent changed ${someOf(strays)}, and may write only ${artifact}.`,
        };
      if (ending.failure) return { log, fault: vault.hide(ending.failure) };
      const stats = await lstat(path).catch(() => undefined);
      if (!stats) return { log };
      if (!stats.isFile() || stats.size > mostArtifactBytes)
        return { log, fault: `${artifact} must be a plain file of at most 10 MB.` };
      return { log, text: new TextDecoder().decode(await readFile(path)) };
    }),
  );
}
