import { readNote } from "../../agents/tools.ts";
import type { Acceptance } from "../acceptance/index.ts";
import { checkAgreement } from "../agreement.ts";
import type { Agreement, Changes, DevelopTerms, TestRun } from "../types.ts";
import type { DevelopRun, Review } from "./types.ts";

/** All that an attempt is held to. */
export interface Terms {
  agreement: Agreement<DevelopTerms>;
  acceptance: Acceptance & { agreed: Changes };
  baseline: TestRun;
}

/** Throws if the agreement, or anything that measures, has changed. */
export async function termsOf(run: DevelopRun, review: Review): Promise<Terms> {
  const agreed = await readNote(run.master, review.changes);
  const baseline = await readNote(run.master, review.tests);
  const agreement = await checkAgreement<DevelopTerms>(run, agreed);
  const { testCommand, testFiles } = agreement.terms;
  const acceptance = { testCommand, testFiles, agreed, goal: agreement.goal, setAside: baseline.flickering };
  return { agreement, acceptance, baseline };
}

/** A version's own code, without the agreed tests. */
export function codeIn(changes: Changes, { acceptance }: Terms): Changes {
  return Object.fromEntries(Object.entries(changes).filter(([file]) => !Object.hasOwn(acceptance.agreed, file)));
}

/** The tests that stand between a version and green. */
export function openTests({ tests }: TestRun, setAside: string[] = []): TestRun["tests"] {
  return tests.filter(({ id, outcome }) => outcome !== "passed" && outcome !== "skipped" && !setAside.includes(id));
}

export function passingIds({ tests }: TestRun, setAside: string[] = []): string[] {
  return tests.filter(({ id, outcome }) => outcome === "passed" && !setAside.includes(id)).map(({ id }) => id);
}
