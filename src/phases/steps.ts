import { isAbsolute } from "node:path";
import * as z from "zod";
import type { Agent } from "../agents/agent.ts";
import { bothEnds } from "../agents/models/prompt.ts";
import { vaultOf } from "../agents/models/vault.ts";
import { runScript } from "../agents/skills/script.ts";
import { UsageError } from "../run/errors.ts";
import type { Skill, StepInput, StepOutput, StepSpec } from "../skills/types.ts";

const printed: z.ZodType<StepOutput> = z
  .strictObject({
    faults: z.array(z.string()),
    files: z.record(z.string(), z.string()),
    remember: z.array(z.unknown()),
  })
  .partial();

/** Runs code of a workflow. A step that is itself broken is an error, since no subagent could mend it. */
export async function runStep(agent: Agent, skill: Skill, spec: StepSpec, input: StepInput): Promise<StepOutput> {
  const title = `The step "${"use" in spec ? spec.use : spec.run.join(" ")}" of ${skill.name}`;
  const output = await ("use" in spec
    ? builtIn(title, spec.use, input)
    : scripted(title, agent, skill, spec.run, input));
  const stray = Object.keys(output.files ?? {}).find((name) => !staysInFolder(name));
  if (stray !== undefined)
    throw new UsageError(`${title} names the file ${JSON.stringify(stray)}, which is not a path within its folder.`);
  return output;
}

async function builtIn(title: string, name: string, input: StepInput): Promise<StepOutput> {
  const { builtInSteps } = await import("../test-design/steps.ts");
  const step = Object.hasOwn(builtInSteps, name) ? builtInSteps[name] : undefined;
  if (!step) throw new UsageError(`${title} does not exist. Choose from: ${Object.keys(builtInSteps).join(", ")}.`);
  return step(input);
}

async function scripted(
  title: string,
  agent: Agent,
  skill: Skill,
  command: string[],
  input: StepInput,
): Promise<StepOutput> {
  const { exitCode, stoppedBy, stdout, stderr } = await runScript(agent, skill, command, JSON.stringify(input));
  const output = printed.safeParse(jsonIn(stdout));
  // Like a linter, a check may exit with an error because it found faults.
  if (output.success && !stoppedBy && (exitCode === 0 || output.data.faults?.length)) return output.data;
  const cause = stoppedBy
    ? `was stopped (${stoppedBy})`
    : exitCode === 0
      ? 'must print one JSON object, with only "faults", "files" or "remember"'
      : `exited with code ${exitCode}`;
  const said = bothEnds(vaultOf(agent.stage).hide(`${stdout}${stderr}`.trim()), 1500);
  throw new UsageError(`${title} ${cause}.\n${said}`.trim());
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    return undefined;
  }
}

function staysInFolder(name: string): boolean {
  return !isAbsolute(name) && !/[\\\p{Cc}]/u.test(name) && name.split("/").every((part) => !/^\.{0,2}$/.test(part));
}
