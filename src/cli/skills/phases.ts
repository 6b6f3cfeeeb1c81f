import type { Command } from "commander";
import type { RunOptions } from "../../run/options.ts";
import type { PhaseRecord } from "../../skills/types.ts";
import { withSandboxFlags } from "../flags.ts";
import { followRun } from "../follow.ts";
import { type OutputFlags, printResult } from "../output.ts";

export function phasesCommand(skills: Command): Command {
  return skills
    .command("phases")
    .description("show where each phase of a run stands")
    .argument("<run>", "its id or work folder")
    .action(async (run: string, flags: OutputFlags) => {
      const { phasesOf } = await import("../../phases/owner.ts");
      await show(phasesOf(await folderOf(run)), flags);
    });
}

export function reopenCommand(skills: Command): Command {
  return onPhase(skills, "reopen", "take back the completion of a phase, which makes later ones stale").action(
    async (run: string, phase: string, flags: OutputFlags) => {
      const { reopenPhase } = await import("../../phases/owner.ts");
      await show(reopenPhase(await folderOf(run), phase), flags);
    },
  );
}

export function completeCommand(skills: Command): Command {
  const command = onPhase(skills, "complete", "verify an artifact that you edited, and save it as a version");
  return withSandboxFlags(command).action(async (run: string, phase: string, flags: RunOptions & OutputFlags) => {
    const { completePhase } = await import("../../../graphs/start.ts");
    const [workDir, { json, ...options }] = [await folderOf(run), flags];
    await followRun({ json }, (hooks) => completePhase({ ...options, cwd: process.cwd(), workDir, phase }, hooks));
  });
}

function onPhase(skills: Command, name: string, description: string): Command {
  return skills
    .command(name)
    .description(description)
    .argument("<run>", "its id or work folder")
    .argument("<phase>", "a phase or group");
}

async function folderOf(run: string): Promise<string> {
  return (await import("../../run/find-run.ts")).findRun({ run, cwd: process.cwd() }, "resume");
}

async function show(phases: PhaseRecord[], flags: OutputFlags): Promise<void> {
  const { phaseLines } = await import("../../../reports/skill.ts");
  const result = { status: "passed" as const, phases };
  printResult(result, phaseLines(phases, process.stdout.hasColors?.() ?? false).join("\n"), flags);
}
