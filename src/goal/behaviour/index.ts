import type { Agent } from "../../agents/agent.ts";
import type { Counterexample } from "../../explore/types.ts";
import { withoutProbe } from "../../languages/adapter.ts";
import { count, someOf } from "../../run/words.ts";
import type { Changes } from "../types.ts";
import { type Examined, examineChanges } from "./examine.ts";
import { type Allowance, allowanceOf } from "./impact.ts";
import { linesRunByRed } from "./traced.ts";
import type { Behaviour, BehaviourRequest } from "./types.ts";

export { guardChanges } from "./guard.ts";

type Verdict = Pick<Behaviour, "status" | "summary"> &
  Partial<Pick<Behaviour, "counterexamples" | "intended" | "notes">>;

/** Bajie attacks the changes, and the test runner confirms what he finds. */
export async function findBehaviourChanges(
  master: Agent,
  changes: Changes,
  request: BehaviourRequest = {},
): Promise<Behaviour> {
  const { mayChange } = request;
  const foreign = withoutProbe(Object.keys(changes));
  const unread = `Bajie reads only Python, JavaScript and TypeScript, so he did not check ${someOf(foreign)}.`;
  if (foreign.length > 0 && foreign.length === Object.keys(changes).length)
    return concluded({ status: "unchecked", summary: unread }, [unread], true);

  const allowance = mayChange && (await allowanceOf(master, changes, mayChange));
  const examine = (some: Changes): Promise<Examined> => examineChanges(master, some, request);
  const examined = await examineChanges(master, changes, request, allowance?.keptFiles);
  let verdict = allowance ? await outsideImpact(examined, allowance, examine) : anyDifference(examined);
  // Watching the tests costs a run of them, so it waits until their names have not explained a difference.
  if (mayChange && verdict.status === "differs") {
    const files = [...new Set(examined.judgement?.counterexamples.map(({ file }) => file))];
    const traced = await linesRunByRed(master, files, mayChange);
    const wider = await allowanceOf(master, changes, mayChange, traced);
    if (wider.size !== allowance?.size) verdict = await outsideImpact(examined, wider, examine);
  }
  const holds = verdict.status === "same" || (verdict.status === "unverified" && mayChange !== undefined);
  return concluded(verdict, [...(foreign.length > 0 ? [unread] : []), ...examined.notes], holds);
}

function anyDifference({ judgement, doubts }: Examined): Verdict {
  const [doubt] = doubts;
  if (doubt && judgement?.status !== "differs") return { status: "unverified", summary: doubt, notes: doubts };
  return judgement ?? { status: "same", summary: "No code that callers run has changed." };
}

async function outsideImpact(
  examined: Examined,
  allowance: Allowance,
  examine: (changes: Changes) => Promise<Examined>,
): Promise<Verdict> {
  const { judgement } = examined;
  if (!judgement) return anyDifference(examined);
  const found = judgement.counterexamples;
  const those = (standing: ReturnType<Allowance["standingOf"]>): Counterexample[] =>
    found.filter((each) => allowance.standingOf(each) === standing);
  const counterexamples = those("forbidden");
  // One input stands for each name, so an intended difference could hide another. The other edits are tried alone.
  const callers = those("caller");
  if (counterexamples.length === 0 && callers.length > 0 && allowance.otherEdits) {
    const rest = (await examine(allowance.otherEdits)).judgement?.counterexamples ?? [];
    counterexamples.push(...rest.filter((each) => callers.some((caller) => nameOf(caller) === nameOf(each))));
    if (rest.some(({ aspect }) => aspect === "importing it"))
      counterexamples.push(...callers.filter(({ name = "", through }) => through.includes(name)));
  }
  const intended = found.filter((each) => !counterexamples.some((other) => nameOf(other) === nameOf(each)));
  const names = (some: Counterexample[]): string => someOf(some.map(nameOf));
  if (counterexamples.length > 0) {
    const summary = `Behaviour changed outside the agreed impact: ${names(counterexamples)}.`;
    return { status: "differs", summary, counterexamples, intended };
  }
  const unreached = judgement.gaps.filter((gap) => !allowance.covers(gap)).map(({ file, line }) => `${file}:${line}`);
  const notes = [
    ...allowance.notes,
    ...examined.doubts,
    ...(judgement.verdicts ?? []).flatMap(({ doubts }) => doubts),
    ...(unreached.length > 0 ? [`Changed outside the agreed impact, and not reached: ${someOf(unreached)}.`] : []),
  ];
  const inside = intended.length > 0 ? `, and ${count(intended.length, "change")} inside it: ${names(intended)}` : "";
  const summary = `Bajie found no change of behaviour outside the agreed impact${inside}.`;
  return { status: notes.length > 0 ? "unverified" : "same", summary, intended, notes };
}

function concluded(verdict: Verdict, remarks: string[], holds: boolean): Behaviour {
  const { status, summary, counterexamples = [], intended = [], notes = [] } = verdict;
  const shown = counterexamples.map(
    ({ call, aspect, before, after }) =>
      `${call.trim()}\n  differs in ${aspect}\n  before: ${before}\n  after: ${after}`,
  );
  const feedback = [summary, ...shown].join("\n\n");
  return { status, holds, summary, feedback, counterexamples, intended, notes: [...new Set([...remarks, ...notes])] };
}

function nameOf({ name, file }: Counterexample): string {
  return `${name ?? "(module)"} in ${file}`;
}
