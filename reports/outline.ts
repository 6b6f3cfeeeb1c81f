import type { RunRecord } from "../src/run/record.ts";
import type { Chart } from "./charts/draw.ts";
import type { Report } from "./document.ts";
import { counterexamples, subject, verdicts } from "./facts.ts";
import { diff, leftovers, steps, type Versions } from "./sections/changes.ts";
import { attempts, beforeRelease, failingTests, guardrails, recheck, setAside, setting } from "./sections/checks.ts";
import { complexity, coverage, strength } from "./sections/measures.ts";
import { differences, notVerified, opening } from "./sections/verdict.ts";

const titles: Record<RunRecord["workflow"], string> = {
  refactor: "Restructuring report",
  verify: "Verification report",
  pin: "Pinned behaviour",
};

/** A section with nothing to say is left out. */
export function outline(record: RunRecord, sources: Versions, charts: Chart[]): Report {
  const sections = [
    { title: "What was not verified", blocks: notVerified(record) },
    { title: "Differences", blocks: differences(counterexamples(record)) },
    { title: "Failing tests", blocks: failingTests(record) },
    { title: "Steps", blocks: steps(record) },
    { title: "Diff", blocks: diff(record, sources) },
    { title: "Coverage", blocks: coverage(record, charts) },
    { title: "Strength of the saved tests", blocks: strength(record) },
    { title: "Complexity and duplication", blocks: complexity(record, charts) },
    { title: "Left to do", blocks: leftovers(record) },
    { title: "Attempts", blocks: attempts(record) },
    { title: "Tests set aside", blocks: setAside(record) },
    { title: "Guardrails", blocks: guardrails(record) },
    { title: "Sandbox and set-up", blocks: setting(record) },
    { title: "Check it yourself", blocks: recheck(record) },
    { title: "Before release", blocks: beforeRelease(record) },
  ];
  return {
    title: titles[record.workflow],
    subject: subject(record),
    verdict: verdicts[record.status],
    opening: opening(record),
    sections: sections.filter(({ blocks }) => blocks.length > 0),
  };
}
