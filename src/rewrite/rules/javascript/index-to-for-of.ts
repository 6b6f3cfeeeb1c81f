import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Assign, Index, Loop, Name, Node } from "../../../languages/syntax/tree.ts";
import { commentsIn, contains, enclosing, findAll, only, textOf } from "../../../languages/syntax/walk.ts";
import { escapeRegExp } from "../../../run/words.ts";
import type { Rule, Site } from "../../rule.ts";
import type { Edit } from "../../types.ts";
import { removal } from "../branches.ts";
import { isArray, isCallee, isTarget, isUndisturbed } from "./arrays.ts";

/** A loop that counts through an array, and uses the count only to read its items. */
interface Counting {
  array: Name;
  reads: Index[];
  /** The length is read once, so the loop would not see the array grow. */
  isCached: boolean;
}

export const indexToForOf: Rule = {
  name: "index-to-for-of",
  family: "readability",
  languages: ["javascript"],
  reach: "any function",
  summary: "A loop that counts through an array only to read its items becomes `for ... of`.",
  example: {
    before: `function copy(from, to) {
  const keys = Object.keys(from);
  for (let i = 0; i < keys.length; i++) {
    to[keys[i]] = from[keys[i]];
  }
}
`,
    after: `function copy(from, to) {
  const keys = Object.keys(from);
  for (const key of keys) {
    to[key] = from[key];
  }
}
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || !node.init || !node.step) return;
    const header = { start: node.init.start, end: node.step.end };
    const counting = countingIn(node, site);
    if (!counting || !isArray(counting.array, site) || commentsIn(site.source, header).length > 0) return;
    const { array, reads, isCached } = counting;
    const named = namedItem(node, reads, site);
    // An item that is read later in the turn, or twice, could have been replaced by then.
    if ((isCached || !named || reads.length > 1) && !isUndisturbed(array, node, site)) return;
    const item = named?.name ?? itemName(array.name, node, site);
    if (!item) return;
    const others = reads.filter((read) => !named || !contains(named.dropped, read));
    return {
      why: "The counter served only to reach each item, which the loop now hands over itself.",
      gain: 40,
      edits: [
        { ...header, text: `${named?.keyword ?? "const"} ${item} of ${array.name}` },
        ...(named ? [named.dropped] : []),
        ...others.map(({ start, end }) => ({ start, end, text: item })),
      ],
    };
  },
};

function countingIn({ init, head, step, body }: Loop, { source, scopes }: Site): Counting | undefined {
  if (init?.kind !== "variables" || init.keyword !== "let" || init.declarators.length > 2) return;
  const spelt = (node: Node | undefined): string => (node ? textOf(source, node).replace(/\s/g, "") : "");
  const start = init.declarators.find(({ value }) => spelt(value) === "0");
  const cache = init.declarators.find((each) => each !== start);
  const [counter, size] = [start, cache].map((each) => {
    const target = each?.targets[0];
    return target?.kind === "name" ? scopes.bindingOf(target) : undefined;
  });
  if (!counter || counter.isCaptured || head.kind !== "compare" || head.operators.join() !== "<") return;
  const { name } = counter;
  if (spelt(head.operands[0]) !== name || ![`${name}++`, `++${name}`, `${name}+=1`].includes(spelt(step))) return;
  if (cache && (size?.references.length !== 2 || size.references[1] !== head.operands[1])) return;
  const length = cache ? cache.value : head.operands[1];
  if (length?.kind !== "member" || length.name !== "length" || length.isOptional || length.object.kind !== "name")
    return;
  const list = scopes.bindingOf(length.object);
  const reads = counter.references.filter((each) => contains(body, each)).map(({ parent }) => parent);
  const isRead = (node: Node | undefined): node is Index =>
    node?.kind === "index" && !!list?.references.includes(node.object as Name) && !isTarget(node) && !isCallee(node);
  return reads.length > 0 && reads.every(isRead) ? { array: length.object, reads, isCached: !!cache } : undefined;
}

/** The `const item = items[i]` that opens the body. */
function namedItem(
  loop: Loop,
  reads: Index[],
  site: Site,
): { name: string; keyword: string; dropped: Edit } | undefined {
  const [first] = loop.body.statements;
  if (first?.kind !== "variables" || !/^(const|let)$/.test(first.keyword)) return;
  const { targets: [target] = [], value, annotation } = only(first.declarators) ?? ({} as Partial<Assign>);
  if (target?.kind !== "name" || annotation || value !== reads[0]) return;
  const variable = site.scopes.bindingOf(target);
  const isRival = (name: Name): boolean => name.name === target.name && !variable?.references.includes(name);
  if (findAll(loop, "name").some(isRival)) return;
  if (reads.length > 1 && variable?.references.filter(changes).length !== 1) return;
  const dropped = removal(first, first, site);
  return dropped && { name: target.name, keyword: first.keyword, dropped };
}

function itemName(list: string, loop: Loop, { source }: Site): string | undefined {
  const singular = list
    .replace(/ies$/, "y")
    .replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$|(?<=.)(List|Array)$/, "")
    .replace(/^children$/, "child");
  const home = textOf(source, enclosing(loop).at(-1) ?? loop);
  const isFree = (name: string): boolean => !new RegExp(`(?<![\\w$.])${escapeRegExp(name)}(?![\\w$])`).test(home);
  const isWord = singular.length > 1 && !KEYWORDS.test(singular);
  return [...(isWord ? [singular] : []), "item", "entry"].find(isFree);
}

const KEYWORDS =
  /^(await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extend|false|for|function|if|import|in|interface|let|new|null|package|private|protected|public|return|static|super|switch|throw|true|try|typeof|var|void|while|with|yield)$/;
