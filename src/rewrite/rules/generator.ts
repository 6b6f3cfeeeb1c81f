import type { Loop, Node } from "../../languages/syntax/tree.ts";
import { some } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import { asPipeline, type Pipeline } from "./pipeline.ts";

/** Sees a loop as the clauses of a generator expression. */
export function asGenerator(loop: Loop, site: Site): Pipeline | undefined {
  const pipeline = asPipeline(loop, site);
  return pipeline && !some(loop.body, (node) => mayStopIteration(node, site)) ? pipeline : undefined;
}

/** Inside a generator expression, a StopIteration from `next` or from a callback turns into a RuntimeError. */
function mayStopIteration(node: Node, { scopes }: Site): boolean {
  if (node.kind !== "call") return false;
  const { callee } = node;
  if (callee.kind === "member") return /^(next|__next__|send|throw)$/.test(callee.name);
  return callee.kind !== "name" || callee.name === "next" || scopes.bindingOf(callee)?.scope.kind === "function";
}
