import { shapeNumbering } from "../../languages/syntax/duplication.ts";
import type { Block, Literal, Name, Node, Source, Statement } from "../../languages/syntax/tree.ts";
import { contains, enclosing, functionsIn, statementCount, textOf, walk } from "../../languages/syntax/walk.ts";
import { groupBy } from "../../run/collections.ts";

const LONGEST_RUN = 20;
const FEWEST_STATEMENTS = 3;

export type Run = Statement[];
export type Leaf = Name | Literal;

interface Start {
  block: Block;
  index: number;
}

/** Runs of statements that are alike but for their names and literals, those with most to save first. */
export function repeatsIn(source: Source): Run[][] {
  const shapeOf = shapeNumbering(source, (node) => isLeaf(node) && mayDiffer(node, source));
  const repeats: { runs: Run[]; saving: number }[] = [];
  // Each round lengthens the runs by a statement, and keeps those that still have company.
  let groups = [startsIn(source)];
  for (let length = 1; length <= LONGEST_RUN; length++) {
    const lastOf = ({ block, index }: Start): Statement | undefined => block.statements[index + length - 1];
    groups = groups
      .flatMap((group) => [...groupBy(group.filter(lastOf), (start) => shapeOf(lastOf(start) as Statement)).values()])
      .filter((group) => group.length > 1);
    for (const group of groups) {
      const runs = apart(group.map(({ block, index }) => block.statements.slice(index, index + length)));
      const size = statementCount(runs[0] as Run);
      if (runs.length > 1 && size >= FEWEST_STATEMENTS) repeats.push({ runs, saving: size * (runs.length - 1) });
    }
  }
  return repeats.sort((one, other) => other.saving - one.saving).map(({ runs }) => runs);
}

/** In the same order for all the runs of a repeat. */
export function leavesOf(run: Run): Leaf[] {
  const leaves: Leaf[] = [];
  for (const statement of run) walk(statement, (node) => !isLeaf(node) || leaves.push(node));
  return leaves;
}

function isLeaf(node: Node): node is Leaf {
  return node.kind === "name" || (node.kind === "literal" && node.children.length === 0);
}

function mayDiffer(leaf: Leaf, source: Source): boolean {
  if (leaf.kind === "literal" && leaf.text.includes("\n")) return false;
  // A name in the place of the literal in `in"abc"` would run into the word before it.
  if (/\w/.test(source.text.charAt(leaf.start - 1) + source.text.charAt(leaf.end))) return false;
  // `{ name }` is a key too, a pattern keeps its place in a search, and `this` cannot be handed over by that name.
  if (
    source.hasBraces &&
    (leaf.kind === "literal"
      ? leaf.type === "object"
      : leaf.name === "this" ||
        (leaf.parent?.kind === "keyword" && leaf.parent.start === leaf.start) ||
        enclosing(leaf).some(
          (outer) => outer.kind === "expression" && /^(JSX|Tagged|default|typeof)/.test(outer.operator ?? ""),
        ))
  )
    return false;
  // Another function makes it other code.
  if (leaf.parent?.kind === "call" && leaf.parent.callee === leaf) return false;
  return !enclosing(leaf).some((outer) => {
    // A name in a pattern captures, and `f"{x=}"` prints its own spelling.
    if (outer.kind === "case") return !contains(outer.body, leaf);
    if (outer.kind === "literal") return leaf.kind === "literal" || /=\s*[}!:]/.test(textOf(source, outer));
    return outer.kind === "import" || outer.kind === "lambda";
  });
}

function startsIn({ root }: Source): Start[] {
  const starts: Start[] = [];
  for (const { node: home } of functionsIn(root)) {
    walk(home.body, (block) => {
      if (block.kind === "block") for (const index of block.statements.keys()) starts.push({ block, index });
      return block.kind !== "function" && block.kind !== "class";
    });
  }
  return starts;
}

function apart(runs: Run[]): Run[] {
  const kept: Run[] = [];
  for (const run of runs.sort((one, other) => (one[0]?.start ?? 0) - (other[0]?.start ?? 0))) {
    if ((kept.at(-1)?.at(-1)?.end ?? 0) <= (run[0]?.start ?? 0)) kept.push(run);
  }
  return kept;
}
