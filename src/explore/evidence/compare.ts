import { OUT_OF_MEMORY } from "../../languages/probing/endings.ts";
import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Mask, Played, Report } from "../../languages/probing/specimen.ts";
import { breaksAssurance } from "../inputs/assurances.ts";
import { partsOf, valuesIn } from "../inputs/values.ts";
import { agreesUnder } from "./masks.ts";

export const TOO_SLOW = "takes too long";
export const NOT_ENDING: ReadonlySet<string> = new Set(["hang", "slow"]);
/** A call that needed more turns than this may well be slow, or deep, rather than endless. */
const QUICK_TURNS = 1000;
/** How Python says that a value cannot be hashed, ordered, measured or indexed. */
const DEMANDS = /unhashable type|not supported between|has no len\(\)|not subscriptable|not reversible/;
/** With a larger number, a list of that length may fairly need more memory than there is. */
const MODEST = 10_000;
const LEADING: string[] = ["raises", "result", "message"];

export interface Difference {
  step: number;
  /** A key of `Report.seen`, "termination", or "reach" for a candidate that does what the sandbox stops. */
  aspect: string;
  before: string;
  after: string;
}

export interface Comparison {
  /** How many steps, from the first, are evidence that the versions agree. */
  agreed: number;
  difference?: Difference;
  /** Why the next step is no evidence, if the reason is worth telling. */
  obstacle?: string;
}

/** Whether the versions did the same, for as long as the scenario is one that a real caller could play. */
export function compare(
  scenario: Scenario,
  before: Played,
  after: Played | undefined,
  masks: Record<string, Mask>[] = [],
): Comparison {
  for (const [step, { args }] of scenario.entries()) {
    const original = before.steps[step];
    if (!original || original.cut) return { agreed: step, ...obstacleOf(original?.cut ?? before.ended) };
    if (original.exhausted) return { agreed: step, obstacle: "runs out of stack or memory" };
    if (original.misuse || original.unmade !== undefined) return { agreed: step };
    const complaint = original.own ? original.seen.message : undefined;
    if (partsOf(args).some((value) => breaksAssurance(value, complaint))) return { agreed: step };
    const mask = masks[step] ?? {};
    if (mask.raises || mask.result === "all")
      return { agreed: step, obstacle: "gives a result that differs from run to run" };
    if (!after) continue;
    const candidate = after.steps[step];
    // A process that died took the reports of its earlier steps with it.
    if (!candidate && after.ended && step < scenario.length - 1) continue;
    const cut = lacksMemory(candidate) ? OUT_OF_MEMORY : (candidate?.cut ?? after.ended ?? "");
    if (cut === OUT_OF_MEMORY && !isModest(scenario)) return { agreed: after.ended ? 0 : step };
    const found =
      !candidate || cut ? stopped(original, cut, candidate?.turns) : firstDifference(original, candidate, mask);
    if (!found) continue;
    const isUnfair =
      found === "no evidence" || (candidate?.misuse && isWrongGuess(scenario.slice(0, step + 1), original, candidate));
    return isUnfair
      ? { agreed: after.ended ? 0 : step }
      : { agreed: after.ended ? 0 : step, difference: { step, ...found } };
  }
  return { agreed: scenario.length };
}

/** An original that fails in `int(x)` or `round(x)` for NaN or infinity was not written for them. */
export function chokesOnOddNumber({ before }: { before: Played }): boolean {
  return before.steps.some(({ seen, own }) => !own && /\b(nan|inf|infinity)\b/i.test(seen.message ?? ""));
}

/** Whether the candidate refused a value that no caller may be expected to pass. */
function isWrongGuess(scenario: Scenario, original: Report, candidate: Report): boolean {
  const asksMore = !original.seen.raises && DEMANDS.test(candidate.seen.message ?? "");
  return valuesIn(scenario).some(({ form }) => form?.doubtful && !(asksMore && form.admitted));
}

function lacksMemory(report: Report | undefined): boolean {
  return Boolean(
    report?.exhausted && /^MemoryError|allocation failed/.test(report.seen.raises + (report.seen.message ?? "")),
  );
}

function isModest(scenario: Scenario): boolean {
  return valuesIn(scenario).every(
    ({ kind, atom }) => !/^(int|float|decimal|code)$/.test(kind) || Math.abs(Number(atom)) <= MODEST,
  );
}

type Finding = Omit<Difference, "step"> | "no evidence" | undefined;

function obstacleOf(cut: string | undefined): { obstacle?: string } {
  if (!cut || cut === "invalid") return {};
  return { obstacle: NOT_ENDING.has(cut) ? TOO_SLOW : cut };
}

function stopped(original: Report, cut: string, turns = 0): Finding {
  const before = outcomeOf(original);
  if (NOT_ENDING.has(cut))
    return (original.turns ?? 0) > Math.max(QUICK_TURNS, turns / 5)
      ? "no evidence"
      : { aspect: "termination", before, after: "does not end" };
  if (cut === "invalid") return "no evidence";
  return { aspect: cut.startsWith("ends") || cut === OUT_OF_MEMORY ? "termination" : "reach", before, after: cut };
}

function firstDifference(original: Report, candidate: Report, masks: Record<string, Mask>): Finding {
  if (candidate.exhausted && ((original.turns ?? 0) > 100 || original.hits.length === 0)) return "no evidence";
  const [before, after] = [original.seen, candidate.seen];
  const differing: string[] = [];
  for (const aspect in before) if (!agreesUnder(masks[aspect], before[aspect], after[aspect])) differing.push(aspect);
  for (const aspect in after) if (!(aspect in before) && masks[aspect] !== "all") differing.push(aspect);
  if (differing.length === 0) return undefined;
  // The runtime's own wording is not behaviour, and nor is how far it had read a stream that it then choked on.
  const isRuntimeError = before.raises !== undefined && !original.own;
  const counted = differing.filter(
    (aspect) => !isRuntimeError || (aspect !== "message" && !(after[aspect] ?? before[aspect])?.startsWith("<stream")),
  );
  const aspect = LEADING.find((name) => counted.includes(name)) ?? counted[0];
  if (!aspect) return undefined;
  if (LEADING.includes(aspect)) return { aspect, before: outcomeOf(original), after: outcomeOf(candidate) };
  const absent = aspect.startsWith("after ") ? "unchanged" : "nothing";
  return { aspect, before: before[aspect] ?? absent, after: after[aspect] ?? absent };
}

function outcomeOf({ seen }: Report): string {
  if (seen.raises) return `raises ${seen.raises}${seen.message ? `: ${seen.message}` : ""}`;
  return seen.result ?? "ends";
}
