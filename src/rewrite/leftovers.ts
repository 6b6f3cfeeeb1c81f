import { complexity, complexityOf, excess } from "../languages/syntax/complexity.ts";
import { lineFinder } from "../languages/syntax/lines.ts";
import type { FunctionNode, Node, Source } from "../languages/syntax/tree.ts";
import { contains, enclosing, findAll, functionsIn, textOf, walk } from "../languages/syntax/walk.ts";
import { count } from "../run/words.ts";
import { barredBy, protectedRanges } from "./protected.ts";
import type { Leftover, RewriteRequest, Step } from "./types.ts";

/** The functions that are still too complex, less those that the user put out of bounds. */
export function leftovers(
  { file, only }: Pick<RewriteRequest, "file" | "only">,
  original: Source,
  result: Source,
  steps: Step[],
): Leftover[] {
  const lineOf = lineFinder(original.text);
  const originals = new Map(functionsIn(original.root).map(({ scope, node }) => [scope, node]));
  const outOfBounds = protectedRanges(result, "", barredBy(only, original));
  return functionsIn(result.root).flatMap(({ scope, node }) => {
    const score = complexity(node);
    if (excess(score) === 0 || outOfBounds.some((range) => contains(range, node))) return [];
    const old = originals.get(scope);
    const step = steps.find(({ touches }) => touches.includes(scope));
    const history = old
      ? complexity(old) > score && `Down from ${complexity(old)}.`
      : `New${step?.scope ? `, split from \`${step.scope}\`` : ""}.`;
    const line = old ? lineOf(old.body.header.start) : (step?.line ?? 1);
    const reason = [history, whereToStart(node, result)].filter(Boolean).join(" ");
    return { file, scope, line, complexity: score, reason };
  });
}

/** The heaviest statement of a function, and what makes it hard to cut. */
function whereToStart(home: FunctionNode, source: Source): string {
  const parts = home.body.statements
    .map((statement) => ({ statement, score: complexityOf([statement]) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const [heaviest] = parts;
  if (!heaviest || heaviest.score < complexity(home) / 3)
    return `No part stands out: the score is spread over ${count(parts.length, "statement")} in a row.`;
  const { statement, score } = heaviest;
  const share = parts.length === 1 ? "All of it is" : `${score} points are`;
  const traits = traitsOf(statement);
  const listed = [traits.slice(0, -1).join(", "), traits.at(-1)].filter(Boolean).join(" and ");
  return `${share} in \`${opening(statement, source)}\`${listed && `, which ${listed}`}.`;
}

/** Enough of a statement to find it by. `try:` alone is not. */
function opening(statement: Node, source: Source): string {
  const [first = "", second = ""] = textOf(source, statement)
    .split("\n")
    .map((line) => line.replace(/(^|\s)#.*|`/g, "").trim())
    .filter(Boolean);
  const text = first.length < 6 ? `${first} ${second}` : first;
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}

function traitsOf(statement: Node): string[] {
  const depthOf = (node: Node): number => enclosing(node).filter(({ kind }) => kind === "block").length;
  let deepest = 0;
  walk(statement, (node) => {
    if (node.kind === "block") deepest = Math.max(deepest, depthOf(node) + 1 - depthOf(statement));
    return true;
  });
  const variables = new Set(findAll(statement, "name").flatMap(({ name, use }) => (use === "read" ? [] : name)));
  const exits = findAll(statement, "jump").filter(({ form }) => form !== "raise").length;
  return [
    ...(deepest >= 3 ? [`nests ${deepest} deep`] : []),
    ...(variables.size >= 3 ? [`sets ${variables.size} variables`] : []),
    ...(exits >= 2 ? [`jumps or returns in ${exits} places`] : []),
  ];
}
