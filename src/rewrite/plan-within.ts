import type { Node, Source } from "../languages/syntax/tree.ts";
import { contains, functionsIn } from "../languages/syntax/walk.ts";
import { applyEdits } from "./edits.ts";
import { type Job, plan } from "./planner.ts";
import type { Rule, Site } from "./rule.ts";
import type { Step } from "./types.ts";

/** A plan that keeps out of the request's spared functions, and holds no step but those that the user took. */
export function planWithin(original: Source, job: Job): { source: Source; steps: Step[] } {
  const { spared = [], taken } = job.request;
  const rules = spared.length > 0 ? job.rules.map((rule) => sparing(rule, spared)) : job.rules;
  if (taken?.length === 0) return { source: original, steps: [] };
  const excluded = [...job.request.excluded];
  for (;;) {
    const planned = plan(original, { ...job, rules, request: { ...job.request, excluded } });
    const unseen = taken ? planned.steps.findIndex(({ id }) => !taken.includes(id)) : -1;
    if (unseen === -1) return planned;
    const lastTaken = planned.steps.findLastIndex(({ id }) => taken?.includes(id));
    if (lastTaken < unseen) {
      const steps = planned.steps.slice(0, unseen);
      const text = steps.reduce((sofar, { edits }) => applyEdits(sofar, edits), original.text);
      return { source: job.language.parse(text), steps };
    }
    // Each step's edits build on those before it, so one in the middle can go only by planning again.
    excluded.push(...planned.steps.slice(0, lastTaken).flatMap(({ id }) => (taken?.includes(id) ? [] : id)));
  }
}

function sparing(rule: Rule, spared: string[]): Rule {
  const isSpared = (node: Node, { source, prefix }: Site): boolean =>
    functionsIn(source.root, prefix).some((each) => spared.includes(each.scope) && contains(each.node, node));
  return {
    ...rule,
    propose(node: Node, site: Site): ReturnType<Rule["propose"]> {
      const offered = rule.propose(node, site);
      return offered && !isSpared(node, site) ? offered : undefined;
    },
  };
}
