import type { TypeFault } from "../languages/syntax/language.ts";
import { lineFinder } from "../languages/syntax/lines.ts";
import type { Source } from "../languages/syntax/tree.ts";
import { functionsIn } from "../languages/syntax/walk.ts";
import type { Step } from "./types.ts";
import { type Plan, type Replanning, withoutFaults } from "./without-faults.ts";

const MOST_PLANS = 6;

/** The plan, less the steps for which the project's type checker finds a kind of fault that the original lacks. */
export function typeChecked(
  original: Source,
  first: Plan,
  job: Replanning,
  faultsIn: (text: string) => Promise<TypeFault[]>,
): Promise<Plan> {
  return withoutFaults(first, job, MOST_PLANS, async (plan) => {
    const faults = await faultsIn(plan.source.text);
    if (faults.length === 0) return [];
    const tolerated = new Set((await faultsIn(original.text)).map(({ code }) => code));
    return faults.filter(({ code }) => !tolerated.has(code)).flatMap(({ line }) => blamed(line, original, plan));
  });
}

/** Each check takes seconds, so the step is told from where the fault shows. The next check corrects a wrong guess. */
function blamed(line: number, original: Source, { source, steps }: Plan): Step[] {
  const lineOf = lineFinder(source.text);
  const homes = functionsIn(source.root).filter(({ node }) => lineOf(node.start) <= line && line <= lineOf(node.end));
  const suspects = steps.filter(({ touches }) => homes.some(({ scope }) => touches.includes(scope)));
  const isNew = !functionsIn(original.root).some(({ scope }) => scope === homes[0]?.scope);
  const code = source.text.split("\n")[line - 1]?.trim() ?? "";
  const writer = suspects.findLast(({ edits }) => edits.some(({ text }) => text.includes(code)));
  // A new function loses what its caller had narrowed, and the caller what the function now infers.
  const splitter = suspects.find(({ touches }) => touches.length > 1);
  const step = (isNew ? suspects[0] : (writer ?? splitter)) ?? suspects.at(-1);
  return step ? [step] : steps.slice(-1);
}
