import type { Findings } from "../../explore/types.ts";
import { checkGuardrails } from "../../judge/guardrails/index.ts";
import type { GuardrailResult, Judgement } from "../../judge/types.ts";
import { readSources } from "../../languages/source.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import { reading, readingOriginals, useTool } from "../tools.ts";
import type { Run } from "./run.ts";

export interface Evidence {
  findings: Findings[];
  testsFolder: string;
  projectTests: ProjectPath[];
}

export function runJudge({ master, judge, manifest }: Run, candidate: Sources, evidence: Evidence): Promise<Judgement> {
  return useTool(master, "judge", reading(evidence.testsFolder), () =>
    judge.judge({ candidate, ...evidence, testCommand: manifest.options.testCommand }),
  );
}

/** Every guardrail, whether it holds or not. `watched` are the user's files that must still be as the run found them. */
export function runGuardrails(
  { master, manifest }: Run,
  candidate: Sources,
  watched: ProjectPath[] = Object.keys(candidate),
  scope: ProjectPath[] = Object.keys(manifest.hashes),
): Promise<GuardrailResult[]> {
  const files = Object.keys(candidate);
  return useTool(master, "guardrails", readingOriginals(master, files), ({ job }) =>
    checkGuardrails({
      context: job,
      original: readSources(job.workspace, files),
      candidate,
      scope,
      originalHashes: Object.fromEntries(watched.map((file) => [file, manifest.hashes[file] ?? "missing"])),
      sensitiveWords: manifest.options.sensitiveWords ?? [],
    }),
  );
}

export function broken(guardrails: GuardrailResult[]): GuardrailResult[] {
  return guardrails.filter(({ violations }) => violations.length > 0);
}

export function describeViolations(guardrails: GuardrailResult[]): string {
  return guardrails
    .map(({ name, violations }) => `Guardrail "${name}": ${violations.slice(0, 3).join("; ")}`)
    .join(" ");
}

/** The first item at which `fails` turns true for the list up to it. The whole list is known to fail. */
export async function firstFailing<T>(items: T[], fails: (prefix: T[]) => Promise<boolean>): Promise<T | undefined> {
  let [passing, failing] = [0, items.length];
  while (failing - passing > 1) {
    const middle = Math.floor((passing + failing) / 2);
    if (await fails(items.slice(0, middle))) failing = middle;
    else passing = middle;
  }
  return items[failing - 1];
}
