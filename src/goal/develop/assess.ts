import type { Agent } from "../../agents/agent.ts";
import { broken, describeViolations } from "../../agents/tangseng/checks.ts";
import { auditChanges } from "../../agents/tangseng/pursue.ts";
import { type Note, readNote, useTool } from "../../agents/tools.ts";
import { textsOf } from "../../agents/wukong/goal/changes.ts";
import type { Counterexample } from "../../explore/types.ts";
import { checkSyntax } from "../../languages/across.ts";
import { count, someOf } from "../../run/words.ts";
import { expectedOf, runTests } from "../acceptance/index.ts";
import { findBehaviourChanges, guardChanges } from "../behaviour/index.ts";
import type { Changes, DevelopOptions, TestRun } from "../types.ts";
import { describeFailures } from "./feedback.ts";
import { codeIn, openTests, passingIds, type Terms } from "./terms.ts";
import type { Checks } from "./types.ts";

export interface Assessment {
  /** A `draft` broke nothing and made no test pass. Wukong goes on from it, but it is not delivered. */
  fate: "kept" | "draft" | "undone" | "void";
  summary: string;
  /** What Wukong needs beyond the summary. */
  detail?: string;
  result?: TestRun;
  checks?: Checks;
  counterexamples?: Counterexample[];
}

interface Request {
  candidate: Note<Changes>;
  /** The runs of the version to beat, and of the one that the attempt started from. */
  best: TestRun;
  draft: TestRun;
  terms: Terms;
  options: DevelopOptions;
}

/** The tests first, since they are cheapest. Only what they would keep goes on to the guardrails, Bajie and the auditor. */
export async function assess(master: Agent, request: Request): Promise<Assessment> {
  const { candidate, best, draft, terms, options } = request;
  const { acceptance, baseline, agreement } = terms;
  const { setAside, testCommand, agreed } = acceptance;
  const code = codeIn(await readNote(master, candidate), terms);
  const result = await useTool(master, "judge", [], ({ job }) => runTests(job, acceptance, code, expectedOf(baseline)));
  const failures = result.status === "green" ? undefined : describeFailures(result, setAside);
  const undone = (summary: string, detail?: string): Assessment => ({ fate: "undone", summary, detail, result });

  const [passed, passedBefore] = [new Set(passingIds(result, setAside)), passingIds(best, setAside)];
  if (result.status !== "green") {
    if (result.isFoul) return { fate: "void", summary: result.summary };
    if (unfinishedIn(result) > unfinishedIn(draft))
      return undone(`Some tests did not finish. ${result.summary}`, failures);
    const [typo] = await checkSyntax(master.job, textsOf(code));
    if (typo)
      return { fate: "void", summary: `${typo.file}, line ${typo.line}, does not parse: ${typo.cause}.`, result };
    const lost = passedBefore.filter((id) => !passed.has(id));
    if (lost.length > 0)
      return undone(`It broke ${count(lost.length, "test")} that passed: ${someOf(lost)}.`, failures);
    if (passed.size === passedBefore.length)
      return { fate: "draft", summary: `No further test passes. ${result.summary}`, detail: failures, result };
  }

  const guardrails = await guardChanges(master, code, options);
  if (broken(guardrails).length > 0) return undone(describeViolations(broken(guardrails)));

  const { keep } = agreement.terms;
  // A command lists no test files, so Bajie reads all that was locked.
  const testFiles = testCommand ? Object.keys(agreement.hashes) : agreement.terms.testFiles;
  const redTests = openTests(baseline, setAside).map(({ id }) => id);
  const mayChange = { redTests, testFiles, testCommand, keep, writtenTests: agreed };
  const behaviour = await findBehaviourChanges(master, code, { mayChange, seed: options.seed });
  if (!behaviour.holds)
    return { ...undone(behaviour.summary, behaviour.feedback), counterexamples: behaviour.counterexamples };

  if (result.status === "green") {
    const { goal, flow } = options;
    const objection = await auditChanges(master, { goal, flow, candidate, except: Object.keys(agreed) });
    if (objection) return undone(`The auditor objects: ${objection}`);
  }
  const checks = { guardrails, notes: behaviour.notes };
  return {
    fate: "kept",
    summary: result.status === "green" ? `${result.summary} ${behaviour.summary}` : result.summary,
    detail: failures,
    result,
    checks,
  };
}

function unfinishedIn({ tests }: TestRun): number {
  return tests.filter(({ outcome, message }) => outcome === "missing" || message?.includes("the process exited early"))
    .length;
}
