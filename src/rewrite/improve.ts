import { complexity } from "../languages/syntax/complexity.ts";
import type { FunctionNode, Node, Source } from "../languages/syntax/tree.ts";
import { contains, functionsIn, type NamedFunction, textOf, walk } from "../languages/syntax/walk.ts";
import { remembered } from "../run/remember.ts";
import { burden, LEAST_GAIN } from "./burden.ts";
import { applyEdits } from "./edits.ts";
import { keepsHints } from "./extract/python/hints.ts";
import { keepsComments } from "./keeps-comments.ts";
import { overlaps, protectedRanges } from "./protected.ts";
import { type Candidate, offers, type Rule, type Site } from "./rule.ts";

/** A function that scores no more than this is left byte for byte. */
const SIMPLE = 2;

/** A candidate that was kept. */
export interface Improvement extends Candidate {
  id: string;
  rule: string;
  scope: string;
  /** The first line of the code that it replaces. */
  anchor: string;
  touches: string[];
}

export interface Bench {
  rules: Rule[];
  /** Functions that must not change. */
  barred: ReadonlySet<string>;
  needsHints?: boolean;
  parse(text: string): Source;
  siteOf(source: Source): Site;
  /** Hands out a step's id, or nothing if that step is excluded. */
  claim(rule: string, scope: string, anchor: string): string | undefined;
}

/** What need not be asked again at each turn. */
interface Memory {
  refused: Set<string>;
  /** The rules that had nothing for a function, by its name and text. */
  spent: Map<string, Set<Rule>>;
}

interface Unit {
  named: NamedFunction;
  spent: Set<Rule>;
  nodes(): Node[];
}

const burdenOf = remembered(burden);
/** The edits that did not help this very text. Unlike a `Memory`, these hold for the last word too. */
const refusedIn = remembered((_: Source) => new Set<string>());

/** Applies the first candidate that helps, again and again, until none does. */
export function improve(start: Source, bench: Bench): { source: Source; improvements: Improvement[] } {
  const improvements: Improvement[] = [];
  const blank = (): Memory => ({ refused: new Set(), spent: new Map() });
  const memory = blank();
  let source = start;
  // A refusal can hang on the code around it, so the last word is had without any.
  const advance = (): ReturnType<typeof step> =>
    step(source, bench, memory) ?? (improvements.length > 0 ? step(source, bench, blank()) : undefined);
  for (let next = advance(); next; next = advance()) {
    improvements.push(next.improvement);
    source = next.source;
  }
  return { source, improvements };
}

export function applies(rule: Rule, { node }: NamedFunction): boolean {
  return rule.reach === "any function" || complexity(node) > SIMPLE;
}

function step(source: Source, bench: Bench, memory: Memory): { source: Source; improvement: Improvement } | undefined {
  const { refused } = memory;
  const site = bench.siteOf(source);
  const functions = functionsIn(source.root, site.prefix);
  const outOfBounds = [
    ...protectedRanges(source, site.prefix, bench.barred),
    ...(site.language.offLimits?.(source, site.file.source) ?? []),
  ];
  const units = functions.map((each) => unitOf(each, source, memory));
  let everyNode: Node[] | undefined;

  for (const rule of bench.rules) {
    const open = units.filter(({ spent, named }) => !spent.has(rule) && applies(rule, named));
    if (rule.reach === "file") everyNode ??= nodesOf(source.root, true);
    for (const node of (rule.reach === "file" && everyNode) || open.flatMap((unit) => unit.nodes())) {
      for (const candidate of offers(rule, node, site)) {
        // Parsing is the cost of planning, so the same edit is not tried again at each turn.
        const attempt = JSON.stringify(candidate.edits.map((edit) => [textOf(source, edit), edit.text]));
        if (refused.has(attempt) || candidate.edits.some((edit) => overlaps(outOfBounds, edit))) continue;
        const exact = JSON.stringify([candidate.edits, candidate.gain]);
        const result = refusedIn(source).has(exact) ? undefined : bench.parse(applyEdits(source.text, candidate.edits));
        const { gain = 0, ...change } = candidate;
        if (
          !result ||
          result.errors.length > 0 ||
          !keepsComments(source, result) ||
          (bench.needsHints && !keepsHints(source, result)) ||
          burdenOf(result) - gain > burdenOf(source) - LEAST_GAIN
        ) {
          refused.add(attempt);
          refusedIn(source).add(exact);
          continue;
        }
        const place = candidate.edits.find((edit) => textOf(source, edit).trim()) ?? node;
        const anchor = (textOf(source, place).trim().split("\n", 1)[0] as string).trim();
        const home =
          functions.findLast((each) => contains(each.node, node)) ??
          functions.find((each) => overlaps([each.node], place));
        const scope = home?.scope ?? "";
        const id = bench.claim(rule.name, scope, anchor);
        if (!id) continue;
        const untouched = new Set(functions.map((each) => each.scope + ownText(source, each.node)));
        const touches = functionsIn(result.root, site.prefix)
          .filter((each) => !untouched.has(each.scope + ownText(result, each.node)))
          .map((each) => each.scope);
        return { source: result, improvement: { ...change, id, rule: rule.name, scope, anchor, touches } };
      }
    }
    for (const { spent } of open) spent.add(rule);
  }
  return undefined;
}

function unitOf(named: NamedFunction, source: Source, { spent }: Memory): Unit {
  const key = named.scope + textOf(source, named.node);
  if (!spent.has(key)) spent.set(key, new Set());
  let nodes: Node[] | undefined;
  return {
    named,
    spent: spent.get(key) as Set<Rule>,
    nodes: () => (nodes ??= nodesOf(named.node, false)),
  };
}

function nodesOf(root: Node, entersUnits: boolean): Node[] {
  const nodes: Node[] = [];
  walk(root, (node) => (entersUnits || node === root || node.kind !== "function" || !node.form) && nodes.push(node));
  return nodes;
}

/** Without the functions in it that stand on their own. */
function ownText(source: Source, node: FunctionNode): string {
  let [text, at] = ["", node.start];
  for (const { node: inner } of node.form ? functionsIn(node.body) : []) {
    text += source.text.slice(at, inner.start);
    at = Math.max(at, inner.end);
  }
  return text + source.text.slice(at, node.end);
}
