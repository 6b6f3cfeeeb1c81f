import { CapReached } from "../../agents/models/errors.ts";
import { attemptGoal } from "../../agents/tangseng/pursue.ts";
import { readNote } from "../../agents/tools.ts";
import type { PursueCard } from "../../agents/wukong/goal/types.ts";
import { outsideAgentOf } from "../../run/options.ts";
import { rerunCommand } from "../acceptance/index.ts";
import type { Clock } from "../clock.ts";
import { deadlineOf, outOfTime } from "./endings.ts";
import { describeFailures } from "./feedback.ts";
import { openTests, type Terms, termsOf } from "./terms.ts";
import type { DevelopRun, DevelopState, Update } from "./types.ts";

/** Wukong makes one attempt. It is a step of its own, so that a resumed run does not pay for it twice. */
export async function implement(run: DevelopRun, state: DevelopState, clock: Clock): Promise<Update> {
  const { master, manifest } = run;

  const { review, draft, last, history } = state;
  const terms = await termsOf(run, review);
  const { goal, bounds } = terms.agreement;
  const [began, deadline] = [clock(), deadlineOf(terms, clock)];
  if (deadline !== undefined && deadline <= Date.now()) return { ending: outOfTime };
  const card: PursueCard = {
    workflow: "develop",
    goal,
    bounds,
    files: testsToRead(terms),
    terms: rulesOf(run, terms, last === undefined),
    base: draft.changes,
    attempt: history.length + 1,
    feedback: last && (await readNote(master, last.feedback)),
    previous: last?.pursuit,
    deadline,
    outside: outsideAgentOf(manifest.options),
  };
  try {
    const { status, paths } = await attemptGoal(master, card, manifest.options.flow);
    return { pending: { ...paths, isIdle: status === "nothing", began } };
  } catch (error) {
    if (error instanceof CapReached) return { ending: { status: "needs-human", because: error.message } };
    throw error;
  }
}

/** The files of the failing tests, or else all that the command may run. */
function testsToRead({ agreement, baseline }: Terms): string[] {
  const files = Object.keys(agreement.hashes);
  const failing = new Set(openTests(baseline).map(({ id }) => id.split("::")[0]));
  return files.some((file) => failing.has(file)) ? files.filter((file) => failing.has(file)) : files;
}

function rulesOf({ master }: DevelopRun, { agreement, acceptance, baseline }: Terms, isFirst: boolean): string[] {
  const { testCommand, keep } = agreement.terms;
  const command = testCommand ?? rerunCommand(master.stage.workspace, acceptance).join(" ");
  return [
    `Every test must run and pass: \`${command}\``,
    "Behaviour that the failing tests do not ask for must stay as it is.",
    ...(keep.length > 0 ? [`These must behave exactly as before: ${keep.join(", ")}`] : []),
    ...(isFirst ? [`The tests now:\n\n${describeFailures(baseline, acceptance.setAside)}`] : []),
  ];
}
