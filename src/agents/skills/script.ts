import { existsSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { join, resolve } from "node:path";
import { openSandbox } from "../../../sandbox/index.ts";
import { isWidened, noWidening } from "../../../sandbox/policy.ts";
import type { Finished, Sandbox } from "../../../sandbox/types.ts";
import { nodeItself } from "../../languages/javascript/resolve/read-paths.ts";
import { chooseInterpreter } from "../../languages/python/project/choose-interpreter.ts";
import { installationPaths } from "../../languages/python/project/installation.ts";
import { UsageError } from "../../run/errors.ts";
import { pathWithin, realPath } from "../../run/files.ts";
import { removeScratch } from "../../run/scratch.ts";
import { checkedCopy } from "../../skills/trust/index.ts";
import type { Skill } from "../../skills/types.ts";
import type { Agent, Stage } from "../agent.ts";
import { useTool } from "../tools.ts";

/** Runs one of a skill's scripts in the sandbox. It can read the skill, write a folder that is then removed, and no more. */
export function runScript(agent: Agent, found: Skill, command: string[], stdin: string): Promise<Finished> {
  const [program = "", script = "", ...args] = command;
  return useTool(agent, "run_script", [{ kind: "exec", target: "command" }], async (caller) => {
    const { stage } = caller;
    const skill = checkedCopy(found, stage.workspace.root);
    const { scratch } = caller.job.workspace;
    const { start, needs } = await interpreter(program, scratch, stage.workspace.root);
    const path = realPath(resolve(skill.folder, script));
    if (!pathWithin(skill.folder, path) || !existsSync(path))
      throw new UsageError(`The skill ${skill.name} has no script "${script}" in its folder.`);
    const places = { ...stage.places, skill: [skill.folder], toolchain: needs.map(realPath) };
    const { sandbox } = caller.on({ places, sandbox: await unwidened(stage) }).job;
    const home = await mkdtemp(join(scratch, "script-"));
    try {
      return await sandbox.run({
        purpose: "command",
        command: [...start, path, ...args],
        cwd: skill.folder,
        read: [skill.folder, ...needs],
        write: [home],
        stdin,
        limits: { seconds: 120 },
      });
    } finally {
      await removeScratch(home);
    }
  });
}

async function interpreter(
  program: string,
  scratch: string,
  root: string,
): Promise<{ start: string[]; needs: string[] }> {
  if (program === "sh") return { start: ["/bin/sh"], needs: [] };
  if (program === "node") return { start: [process.execPath], needs: nodeItself().filter((path) => existsSync(path)) };
  if (!/^python3?$/.test(program))
    throw new UsageError(`A skill's script cannot be run with "${program}". Choose from: python3, node, sh.`);
  // Chosen away from the project and the skill, either of which could bring an interpreter of its own.
  const executable = await chooseInterpreter(scratch, undefined);
  return { start: [executable, "-B"], needs: installationPaths(executable, root) };
}

/** What the user let into the sandbox is for the project's code, not for a skill's. */
async function unwidened({ sandbox, workspace }: Stage): Promise<Sandbox> {
  const { backend, widening } = sandbox;
  if (!isWidened(widening)) return sandbox;

  return openSandbox({ widening: noWidening, disabled: backend === "none", hidden: [workspace.root], backend });
}
