import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import { readUserText } from "../run/user-text.ts";
import { parseYaml } from "../run/yaml.ts";
import { skillNamed } from "../skills/find.ts";
import { checkedCopy } from "../skills/trust/index.ts";
import type { Phase, Skill, SkillIndex, Workflow } from "../skills/types.ts";
import { isStructured, schemaCheck } from "./artifact.ts";

const name = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, "use lower-case letters, digits and hyphens");
const text = z.string().min(1);
const step = z.union(
  [z.strictObject({ run: z.array(text).min(1) }), z.strictObject({ use: text })],
  "a step is {run: [PROGRAM, ARGUMENT...]} or {use: NAME}",
);
const steps = z.array(step).default([]);

export const fileName: z.ZodString = z
  .string()
  .regex(/^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u, "give a file's name, with no folder and no dot in front");

const workflowFile = z.strictObject({
  version: z.literal(1, "this xiyou reads `version: 1`"),
  inputs: z.enum(["required", "optional"]).default("optional"),
  phases: z
    .array(
      z.strictObject({
        name,
        group: name.optional(),
        needs: z.array(name).default([]),
        skill: text.optional(),
        guide: text.optional(),
        artifact: fileName,
        schema: text.optional(),
        prepare: steps,
        checks: steps,
        render: steps,
        max_turns: z.int().min(1).max(200).default(20),
      }),
    )
    .min(1),
});

/** A skill's phases, each after those that it needs. A skill with no workflow.yaml is one phase. */
export function readWorkflow(skill: Skill): Workflow {
  const path = join(skill.folder, "workflow.yaml");
  try {
    const whole = { version: 1, phases: [{ name: "work", skill: skill.name, artifact: "result.md" }] };
    const parsed = workflowFile.safeParse(skill.isWorkflow ? parseYaml(readUserText(path, "it"), "it") : whole);
    if (!parsed.success)
      throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" "));
    const phases = parsed.data.phases.map(({ max_turns: maxTurns, ...phase }) => ({
      ...phase,
      group: phase.group ?? phase.name,
      maxTurns,
    }));
    for (const phase of phases) {
      const fault = faultIn(phase, phases, skill.folder);
      if (fault) throw new Error(`phase ${phase.name}: ${fault}.`);
    }
    return { skill, phases: inOrder(phases), needsInput: parsed.data.inputs === "required" };
  } catch (error) {
    throw new UsageError(`The workflow.yaml of ${skill.name}: ${(error as Error).message}`);
  }
}

/** The workflow of a skill that may load, as may every skill that it names. */
export function workflowCalled(name: string, index: SkillIndex, root: string): Workflow {
  const workflow = readWorkflow(checkedCopy(skillNamed(index, name), root));
  for (const { skill } of workflow.phases) if (skill) skillNamed(index, skill);
  return workflow;
}

/** Whether a subagent makes the artifact. Otherwise code does. */
export function needsMind({ skill, guide }: Phase): boolean {
  return Boolean(skill ?? guide);
}

function faultIn(phase: Phase, phases: Phase[], folder: string): string | undefined {
  const others = phases.filter((other) => other !== phase);
  if (others.some(({ name }) => name === phase.name)) return "two phases have this name";
  const rival = others.find(({ artifact }) => artifact.toLowerCase() === phase.artifact.toLowerCase());
  if (rival) return `${rival.name} saves ${phase.artifact} too`;
  const unknown = phase.needs.find((need) => !phases.some(({ name }) => name === need));
  if (unknown) return `it needs ${unknown}, which is no phase`;
  if (phase.skill && phase.guide) return "give a skill or a guide, not both";
  if (!needsMind(phase) && phase.prepare.length === 0)
    return `nothing makes ${phase.artifact}: give a skill, a guide or a prepare step`;

  const files = [phase.guide ?? [], phase.schema ?? []].flat();
  const words = [...phase.prepare, ...phase.checks, ...phase.render].flatMap((each) => ("run" in each ? each.run : []));
  const outside = [...files, ...words.filter((word) => /^[^\s/]\S*$/.test(word) && word.length < 256)].find(
    (path) => pathWithin(folder, realPath(resolve(folder, path))) === undefined,
  );
  if (outside) return `${outside} leaves the skill's folder`;
  const missing = files.find((path) => !statSync(resolve(folder, path), { throwIfNoEntry: false })?.isFile());
  if (missing) return `the file ${missing} does not exist`;
  if (!phase.schema) return undefined;
  if (!isStructured(phase.artifact)) return `a schema needs an artifact in YAML or JSON, not ${phase.artifact}`;
  try {
    schemaCheck(resolve(folder, phase.schema));
    return undefined;
  } catch (error) {
    return `${phase.schema} is not a JSON Schema: ${(error as Error).message}`;
  }
}

function inOrder(phases: Phase[]): Phase[] {
  const ordered = new Set<Phase>();
  const visit = (phase: Phase, way: string[]): void => {
    if (ordered.has(phase)) return;
    if (way.includes(phase.name))
      throw new Error(`a cycle: ${[...way.slice(way.indexOf(phase.name)), phase.name].join(" needs ")}.`);
    for (const need of phases.filter(({ name }) => phase.needs.includes(name))) visit(need, [...way, phase.name]);
    ordered.add(phase);
  };
  for (const phase of phases) visit(phase, []);
  return [...ordered];
}
