import { CapReached } from "../../agents/models/errors.ts";
import { readNote, writeNote } from "../../agents/tools.ts";
import { versionOf } from "../../agents/wukong/goal/changes.ts";
import type { Pursuit } from "../../agents/wukong/goal/types.ts";
import { closeAttempt } from "../attempt.ts";
import type { Clock } from "../clock.ts";
import { type Assessment, assess } from "./assess.ts";
import { allPass, deadlineOf, givingUp, outOfTime } from "./endings.ts";
import { describeFailures, symptomOf } from "./feedback.ts";
import { codeIn, openTests, passingIds, type Terms, termsOf } from "./terms.ts";
import type { DevelopRun, DevelopState, Update } from "./types.ts";

type Ruling = Assessment & Pick<DevelopState, "ending">;

const fates = {
  kept: { outcome: "kept", told: "It was kept. Go on from it." },
  draft: { outcome: "rejected", told: "Your files still hold it. Go on from it." },
  undone: { outcome: "rejected", told: "It was undone: your files are as they were before it." },
  void: { outcome: "invalid", told: "It is void: your files are as they were before it." },
} as const;

/** Keeps progress and undoes the rest, puts the attempt on the record, and says whether the loop ends. */
export async function judge(run: DevelopRun, state: DevelopState, clock: Clock): Promise<Update> {
  const { master, manifest } = run;
  const { pending, review } = state;
  const number = state.history.length + 1;
  const terms = await termsOf(run, review);
  const { setAside } = terms.acceptance;
  const pursuit = await readNote(master, pending.pursuit);
  const { fate, summary, detail, result, checks, counterexamples, ending } = await rule(
    run,
    state,
    terms,
    pursuit,
    clock,
  );

  const code = codeIn(pursuit.changes, terms);
  const version = versionOf(code);
  const attempt = await closeAttempt(master, clock, {
    number,
    outcome: fates[fate].outcome,
    summary,
    version,
    began: pending.began,
    files: Object.keys(code),
    changes: pending.candidate,
    counterexamples,
    logs: { "agent.log": pursuit.log, ...(result && { "tests.log": result.output }) },
  });
  const [passed, failed] = result ? [passingIds(result, setAside).length, openTests(result, setAside).length] : [0, 0];
  const note = <T>(name: string, value: T) => writeNote(master, `attempts/${number}/${name}`, value);
  const record = await note("record", { ...attempt, passed, failed });

  const stays = result && (fate === "kept" || fate === "draft") ? result : undefined;
  const draft = stays ? { changes: pending.candidate, tests: await note("tests", stays) } : state.draft;
  const best = checks ? { ...draft, checks: await note("checks", checks) } : state.best;
  const news = detail ?? `The tests now: ${describeFailures(await readNote(master, draft.tests), setAside)}`;
  const feedback = await note("feedback", `${summary}\n\n${fates[fate].told}\n\n${news}`);
  const history = [...state.history, { record, version, isKept: fate === "kept", symptom: stays && symptomOf(stays) }];
  return {
    best,
    draft,
    history,
    last: { pursuit: pending.pursuit, feedback },
    ending: stays?.status === "green" ? allPass : (ending ?? givingUp(history, versionOf({}), manifest.options)),
  };
}

async function rule(
  { master, manifest: { options } }: DevelopRun,
  { pending, best, draft }: DevelopState,
  terms: Terms,
  { fault, isLate }: Pursuit,
  clock: Clock,
): Promise<Ruling> {
  if (fault) return { fate: "void", summary: fault, ending: isLate ? outOfTime : undefined };
  const runs = { best: await readNote(master, best.tests), draft: await readNote(master, draft.tests) };
  if (pending.isIdle) return { fate: "draft", summary: "The attempt changed nothing.", result: runs.draft };
  try {
    const request = { candidate: pending.candidate, ...runs, terms, options };
    const assessment = await master.until(deadlineOf(terms, clock), (timed) => assess(timed, request));
    return assessment ?? { fate: "void", summary: "The budget ran out before it was judged.", ending: outOfTime };
  } catch (error) {
    if (!(error instanceof CapReached)) throw error;
    const ending = { status: "needs-human", because: error.message } as const;
    return { fate: "void", summary: "The cap was reached before it was judged.", ending };
  }
}
