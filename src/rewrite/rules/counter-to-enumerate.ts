import { escapingJumps } from "../../languages/syntax/control-flow.ts";
import { changes, isLiveAfter, isLiveOnError, referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Expression, Loop, Statement } from "../../languages/syntax/tree.ts";
import { builtinCalled } from "../../languages/syntax/values.ts";
import { textOf } from "../../languages/syntax/walk.ts";
import type { Candidate, PythonRule, PythonSite } from "../rule.ts";
import { addition } from "./accumulation.ts";
import { isFrameInspected } from "./branches.ts";
import { isRemovable, retarget, withoutLines } from "./loop-edits.ts";
import { initialiser } from "./pipeline.ts";
import { integerOf, isBareTuple, localOf } from "./shapes.ts";

export const counterToEnumerate: PythonRule = {
  name: "counter-to-enumerate",
  family: "readability",
  summary: "A counter that is kept by hand beside a loop becomes `enumerate`.",
  example: {
    before: `def show(lines):
    number = 1
    for line in lines:
        if line:
            print(number, line)
        number += 1
`,
    after: `def show(lines):
    for number, line in enumerate(lines, start=1):
        if line:
            print(number, line)
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || !node.target || node.isAsync || node.otherwise) return;
    const { statements } = node.body;
    if (statements.length < 2 || !site.scopes.isBuiltin("enumerate", node)) return;
    return counting(node, statements[0] as Statement, site) ?? counting(node, statements.at(-1) as Statement, site);
  },
};

function counting(loop: Loop, step: Statement, site: PythonSite): Candidate | undefined {
  const added = addition(step, site);
  const counter = localOf(added?.target, site);
  const start = initialiser(loop, counter, site);
  const first = start?.value && integerOf(start.value, site);
  if (!added || !counter || !start || first === undefined || integerOf(added.value, site) !== 1) return;
  const uses = referencesIn(loop, counter);
  if (uses.filter(changes).length > 1 || uses.some((name) => name.start < loop.body.start)) return;
  // After the loop, `enumerate` leaves the counter one short, or unbound.
  if (isLiveAfter(loop, counter) || isLiveOnError(loop, counter)) return;
  if (isFrameInspected(loop, site)) return;
  const isLeading = step === loop.body.statements[0];
  // Any other start is an id or an offset, and a range counts already.
  if (![0, 1].includes(first + Number(isLeading))) return;
  if (loop.head.kind === "call" && builtinCalled(loop.head, site.scopes) === "range") return;
  if (!isLeading && escapingJumps([loop.body]).some(({ form }) => form === "continue")) return;
  if (start.annotation || !isRemovable(start, site) || !isRemovable(step, site)) return;

  const target = loop.target as Expression;
  const spelt = textOf(site.source, target);
  const item = isBareTuple(target) ? `(${spelt})` : spelt;
  const header = retarget(
    loop,
    site.print.overNumbered(counter.name, item, loop.head, first + Number(isLeading)),
    site,
  );
  return (
    header && {
      why: `\`enumerate\` keeps \`${counter.name}\`, which the loop counted by hand.`,
      edits: [withoutLines(start, site), header, withoutLines(step, site)],
    }
  );
}
