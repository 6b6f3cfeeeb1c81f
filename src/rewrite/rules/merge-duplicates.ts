import { complexityOf } from "../../languages/syntax/complexity.ts";
import { maybeAssigned } from "../../languages/syntax/data-flow.ts";
import type { Source, Statement } from "../../languages/syntax/tree.ts";
import { enclosing, siblings, statementCount } from "../../languages/syntax/walk.ts";
import { remembered } from "../../run/remember.ts";
import { type Cut, cutOf } from "../extract/cut.ts";
import { type Merger, mayMerge, mergerOf } from "../merge/merger.ts";
import { isParagraphEnd, sharedName } from "../merge/name.ts";
import { type Run, repeatsIn } from "../merge/repeats.ts";
import { merging } from "../merge/write.ts";
import { BOTH, type Candidate, type Rule, type Site } from "../rule.ts";
import { isBareString } from "./branches.ts";

/** A name such as `update_totals` is only worth it for a large saving. */
const CONFIDENCE = { sure: 0.7, least: 0.6, savingForLeast: 8 };
const LEAST_SAVING = 2;
const MOST_OFFERS = 12;
/** These two bound the work on one repeat. */
const MOST_COPIES = 40;
const MOST_MODELS = 4;

interface Option extends Candidate {
  merit: number;
}

const offered = new WeakMap<Source, Candidate[]>();

export const mergeDuplicates: Rule = {
  name: "merge-duplicates",
  family: "duplication",
  reach: "file",
  languages: BOTH,
  summary: "Turns the copies of a block into one private function, with parameters for what differs.",
  example: {
    before: `def load_users(lines, store):
    names = []
    for line in lines:
        if line.startswith("user:"):
            entry = line.strip()
            if entry not in names:
                names.append(entry)
    store.add_users(names)


def load_groups(lines, store):
    names = []
    for line in lines:
        if line.startswith("group:"):
            entry = line.strip()
            if entry not in names:
                names.append(entry)
    store.add_groups(names)
`,
    after: `def load_users(lines, store):
    names = _collect_names(lines, "user:")
    store.add_users(names)


def _collect_names(lines, prefix):
    names = []
    for line in lines:
        if line.startswith(prefix):
            entry = line.strip()
            if entry not in names:
                names.append(entry)
    return names


def load_groups(lines, store):
    names = _collect_names(lines, "group:")
    store.add_groups(names)
`,
  },
  propose(node, site) {
    if (node !== site.source.root) return;
    const candidates = offered.get(site.source) ?? candidatesIn(site);
    offered.set(site.source, candidates);
    return candidates;
  },
};

function candidatesIn(site: Site): Candidate[] {
  const options: Option[] = [];
  for (const runs of repeatsIn(site.source)) {
    const option = optionAmong(runs.filter(isPart).slice(0, MOST_COPIES), site);
    if (option && options.push(option) === MOST_OFFERS) break;
  }
  return options.sort((one, other) => other.merit - one.merit).map(({ why, edits }) => ({ why, edits }));
}

/** Without its whole body, a function would be a one-line wrapper. */
function isPart(run: Run): boolean {
  const home = enclosing(run[0] as Statement).at(-1);
  if (home?.kind !== "function") return false;
  const [first] = home.body.statements;
  const isDocumented = isBareString(first);
  if (isDocumented && run[0] === first) return false;
  return statementCount([home.body]) - Number(isDocumented) > statementCount(run);
}

/** Takes a copy as the model, and adds each other that still leaves a clean function. */
function optionAmong(runs: Run[], site: Site): Option | undefined {
  if (runs.length < 2 || saving(runs, 1, site) < LEAST_SAVING) return undefined;
  const cutFor = remembered((run: Run) => cutOf(run, site));
  for (const [index, model] of runs.slice(0, MOST_MODELS).entries()) {
    let merger: Merger | undefined;
    for (const run of runs.slice(index + 1)) {
      // Lining up is cheap, and spares most of the data-flow analysis.
      if (!mayMerge([model, run], site)) continue;
      const [first, cut] = [cutFor(model), cutFor(run)];
      if (first && cut) merger = mergerOf([...(merger?.cuts ?? [first]), cut], site) ?? merger;
    }
    const option = merger && optionFor(merger, site);
    if (option) return option;
  }
  return undefined;
}

function optionFor(merger: Merger, site: Site): Option | undefined {
  const { cuts, parameters, results, variations } = merger;
  const { exit, suspends } = cuts[0] as Cut;
  // The `yield` of a fixture or a context manager is what its reader looks for.
  if (suspends === "yield" && cuts.some(({ home }) => home.start !== home.body.header.start)) return undefined;
  // Two values that go in only to come out again are a sign of a cut in the wrong place.
  if (parameters.filter(({ places }) => results.some((result) => result.places === places)).length > 1)
    return undefined;
  if (cuts.every((cut) => startsTooLate(cut, site) || endsTooLate(cut, site))) return undefined;
  const callLines = { next: 1, result: 1, jump: 2, signal: 2, optional: 3 }[exit.form];
  const saved =
    saving(
      cuts.map(({ statements }) => statements),
      callLines,
      site,
    ) -
    results.length -
    Math.max(0, parameters.length - 3) -
    variations;
  const naming = saved >= LEAST_SAVING ? sharedName(merger, site) : undefined;
  const edits =
    naming && naming.confidence >= (saved < CONFIDENCE.savingForLeast ? CONFIDENCE.sure : CONFIDENCE.least)
      ? merging(merger, naming.name, site)
      : undefined;
  if (!naming || !edits) return undefined;
  const neatness = cuts.every(({ statements }) => isParagraphEnd(statements.at(-1) as Statement, site)) ? 1 : 0.8;
  const width = 0.8 ** (Math.max(0, parameters.length - 3) + Math.max(0, results.length - 1) + variations);
  return {
    why: `The same code stood in ${cuts.length} places, and now stands once, in ${naming.name}.`,
    edits,
    merit: saved * neatness * width * naming.confidence ** 2,
  };
}

/** It would be handed the empty list that the line before made for it. */
function startsTooLate({ statements, inputs }: Cut, { scopes }: Site): boolean {
  const previous = siblings(statements[0] as Statement).before.at(-1);
  if (previous?.kind !== "assign" || previous.value?.kind !== "collection" || previous.value.children.length > 0)
    return false;
  return maybeAssigned([previous], scopes).some((variable) => inputs.includes(variable));
}

/** It would only hand back what it was given. */
function endsTooLate({ statements }: Cut, { scopes }: Site): boolean {
  const last = statements.at(-1);
  const given = last?.kind === "jump" && last.value?.kind === "name" ? scopes.bindingOf(last.value) : undefined;
  return given?.scope.kind === "function" && !maybeAssigned(statements, scopes).includes(given);
}

/** The lines and the points of complexity that go, less the lines of the calls and of the new function's head. */
function saving(runs: Run[], callLines: number, { source }: Site): number {
  const [run] = runs as [Run];
  const lines = source.text.slice(run[0]?.start, run.at(-1)?.end).split(/\n\s*/).length;
  const points = complexityOf(run) - Number(callLines > 1);
  return (runs.length - 1) * (lines + points) - runs.length * callLines - 2;
}
