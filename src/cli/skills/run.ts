import type { Command } from "commander";
import { withCondition } from "../../phases/items.ts";
import { type ModelOptions, splitModels } from "../../run/options.ts";
import type { Filter, SkillRunOptions } from "../../skills/types.ts";
import { wholeNumber, withAgentFlags, withModelFlags, withSandboxFlags } from "../flags.ts";
import { followRun } from "../follow.ts";
import type { OutputFlags } from "../output.ts";

type Flags = SkillRunOptions & ModelOptions & OutputFlags & { model?: string };

export function runCommand(skills: Command): Command {
  const command = skills
    .command("run")
    .description("run a skill's workflow, phase by phase")
    .argument("[name]", "the skill")
    .argument("[input...]", "documents to work from: files or URLs")
    .option("--goal <text>", "what you want; with no name, the model or agent picks the skill");
  return asSkillRun(command, () => {
    const [name, ...inputs] = command.args;
    // A skill's name has no dot or slash, so with a goal it can still be told from a document.
    return command.opts().goal === undefined || /^[^./]+$/.test(name ?? "")
      ? { name, inputs }
      : { inputs: command.args };
  });
}

/** Gives a command the flags and the action of a skill's run. */
export function asSkillRun(command: Command, subject: () => Pick<SkillRunOptions, "name" | "inputs">): Command {
  command
    .option("--work-dir <dir>", "where the results go; a run that it holds is continued (default: .xiyou/runs/<id>)")
    .option("--until <phase>", "stop after this phase or group")
    .option("--redo [phase]", "make this phase or group again from nothing (default: all)")
    .option("--revise <phase>", "revise this phase or group as --instruction says")
    .option("--filter <field=value>", "the only items that the revision may change (repeatable)", filter)
    .option("--instruction <text>", "what to change")
    .option("--max-retries <n>", "attempts after the first, for each phase (default: 3)", wholeNumber);
  return withSandboxFlags(withModelFlags(withAgentFlags(command))).action(async () => {
    const [models, { json, ...options }] = splitModels(command.optsWithGlobals<Flags>());
    const { runSkill } = await import("../../../graphs/start.ts");
    await followRun({ json }, (hooks) =>
      runSkill({ ...options, ...subject(), cwd: process.cwd() }, { ...hooks, ...models }),
    );
  });
}

function filter(text: string, earlier: Filter = {}): Filter {
  return withCondition(earlier, text);
}
