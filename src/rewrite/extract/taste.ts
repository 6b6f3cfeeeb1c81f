import { excess } from "../../languages/syntax/complexity.ts";
import { changes } from "../../languages/syntax/data-flow.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { FunctionNode, Statement } from "../../languages/syntax/tree.ts";
import { contains, findAll, siblings, statementCount } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import type { Cut } from "./cut.ts";
import { isWholeBlock, type Region } from "./regions.ts";

/** A cut that takes more than this of a function only renames it. */
const MOST_OF_IT = 0.72;

/** From 0 to 1: how well a region follows the lines that the author drew. */
export function neatness(region: Region): number {
  const { startsAtEdge, endsAtEdge, crossings, statements } = region;
  if (isWholeBlock(region)) return 1;
  // It would carry off the start of the next paragraph, and that paragraph's comment.
  if (crossings > 0 && !endsAtEdge) return 0;
  const compound = statements.filter(isCompound).length;
  return (startsAtEdge ? 1 : 0.75) * (endsAtEdge ? 1 : 0.75) * 0.7 ** crossings * 0.9 ** Math.max(0, compound - 1);
}

/** From 0 to 1: how gladly a maintainer would see this cut made, whatever its name. `gain` is what it saves. */
export function cleanness(region: Region, cut: Cut, gain: number, site: Site): number {
  const { inputs, outputs, statements, home } = cut;
  const isTested = cut.exit.form === "signal" || cut.exit.form === "optional";
  const isLoopBody = isWholeBlock(region) && region.block.parent?.kind === "loop" && region.block.parent.target;
  const share = statementCount(statements) / ownSize(home);
  if (share > MOST_OF_IT && (!isLoopBody || isTested || outputs.length > 0 || excess(region.alone) > 10)) return 0;
  // The new function must hold clearly more than its own signature and call.
  const needed = Math.max(4, 1.25 * inputs.length + outputs.length + Number(isTested) + 1) - Number(gain >= 10);
  if (codeLines(statements, site) < needed || !outputs.every((output) => isWorkedOut(output, cut, site))) return 0;

  // Nobody hands a module over as an argument.
  if (inputs.some(({ references }) => references[0]?.parent?.kind === "import")) return 0;

  // A value that goes in only to come out again is a sign of a cut in the wrong place.
  const passedThrough = outputs.filter((output) => inputs.includes(output)).length;
  const width = 0.85 ** Math.max(0, inputs.length - 3) * 0.85 ** Math.max(0, outputs.length - 1);
  return width * 0.85 ** passedThrough * (isTested ? 0.8 : 1) * (leavesItsStartBehind(cut, site) ? 0.4 : 1);
}

/** In statements, less the functions that it declares, which stand on their own. */
export function ownSize({ body }: FunctionNode): number {
  return statementCount(body.statements.filter((each) => each.kind !== "function" || !each.form));
}

function isCompound({ kind }: Statement): boolean {
  return /^(if|loop|try|with|match)$/.test(kind);
}

function codeLines(statements: Statement[], { source }: Site): number {
  const lines = source.text.slice(statements[0]?.start, statements.at(-1)?.end).split("\n");
  return lines.filter((line) => !/^\s*(#|\/[/*]|\*|[{}]?\s*$)/.test(line)).length;
}

/** Not so for `size = len(items)` after some checks: that line merely stands next to them. */
function isWorkedOut(output: Binding, { statements, inputs }: Cut, { scopes }: Site): boolean {
  const isMadeHere = (statement: Statement): boolean =>
    findAll(statement, "name").some((name) => {
      const variable = scopes.bindingOf(name);
      const isWrittenEarlier = variable?.references.some(
        (other) => changes(other) && other.end < statement.start && other.start >= (statements[0]?.start ?? 0),
      );
      return name.use !== "write" && isWrittenEarlier && (variable === output || !inputs.includes(variable as Binding));
    });
  return statements.some((statement) =>
    output.references.some(
      (name) =>
        contains(statement, name) &&
        (isCompound(statement) ? changes(name) || isFilled(name) : changes(name) && isMadeHere(statement)),
    ),
  );
}

function isFilled({ parent }: Binding["references"][number]): boolean {
  return (
    (parent?.kind === "member" && parent.parent?.parent?.kind === "evaluate") ||
    (parent?.kind === "index" && parent.parent?.kind === "assign")
  );
}

/** `total = 0` right above belongs inside, unless it is wanted afterwards as it is. */
function leavesItsStartBehind({ statements: [first], inputs, outputs, statements }: Cut, { scopes }: Site): boolean {
  const previous = first && siblings(first).before.at(-1);
  const [target] = previous?.kind === "assign" && previous.value?.kind !== "call" ? previous.targets : [];
  const variable = target?.kind === "name" ? scopes.bindingOf(target) : undefined;
  if (!variable || !inputs.includes(variable)) return false;
  const isOnlyForTheCut = variable.references.every(
    (name) => name === target || statements.some((each) => contains(each, name)),
  );
  return outputs.includes(variable) || isOnlyForTheCut;
}
