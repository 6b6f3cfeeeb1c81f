import { join } from "node:path";
import type { Findings } from "../../explore/types.ts";
import type { Strength } from "../../judge/strength/index.ts";
import type { FileVerdict, Judgement } from "../../judge/types.ts";
import type { Sources } from "../../languages/types.ts";
import { sum } from "../../run/collections.ts";
import { noCoverage } from "../../run/coverage.ts";
import { pathWithin, sha256 } from "../../run/files.ts";
import type { FileRecord, RunRecord } from "../../run/record.ts";
import { count, someOf } from "../../run/words.ts";
import { hashFiles } from "../../run/workspace/index.ts";
import type { Stage } from "../agent.ts";
import { coverageOf } from "./coverage.ts";
import type { ReportCard } from "./report.ts";
import { savedTestCommands, toolchainsOf } from "./toolchains.ts";

interface Evidence {
  candidate?: Sources;
  findings: Findings[];
  /** Absent when no code changed. */
  judgement?: Judgement;
  strength?: Strength;
}

type Verdict = Pick<RunRecord, "status" | "summary">;

export function examinationRecord(
  card: ReportCard,
  { workspace, sandbox, work }: Stage,
  evidence: Evidence,
): RunRecord {
  const { candidate, findings, judgement, strength } = evidence;
  const { root } = workspace;
  const verdict = candidate ? verifyVerdict(card, judgement) : pinVerdict(evidence);
  const cosmetic =
    card.cosmetic.length > 0 && judgement ? [`Only comments or layout changed in ${someOf(card.cosmetic)}.`] : [];
  const notes = [...card.doubts, ...(judgement?.notes ?? []), ...card.notes, ...cosmetic];
  const tests = join(pathWithin(root, work.path) ?? work.path, "tests");
  const purpose = candidate
    ? "The saved tests pass on the original. Put the new code in its place, and run them again"
    : "The saved tests pass";
  return {
    formatVersion: 1,
    workflow: candidate ? "verify" : "pin",
    ...verdict,
    ...card.run,
    root,
    workDir: work.path,
    mind: "embedded",
    rules: [],
    sandbox: { backend: sandbox.backend, widening: sandbox.widening },
    ...toolchainsOf(workspace, card.files),
    files: Object.entries(hashFiles(workspace.original, card.files)).map(([path, hash]) =>
      fileRecord(path, hash, evidence),
    ),
    steps: [],
    leftovers: [],
    attempts: [],
    counterexamples: judgement?.counterexamples ?? [],
    changed: (candidate && judgement?.changed) || noCoverage,
    gaps: judgement?.gaps ?? [],
    inputsTried: sum(findings, ({ inputsTried }) => inputsTried),
    tests: { generated: 0, project: 0, ...judgement?.passed, setAside: judgement?.setAside ?? [] },
    failures: judgement?.failures ?? [],
    verdicts: candidate && card.files.map((file) => verdictOn(file, card, evidence)),
    strength,
    guardrails: [],
    notes: notes.filter((note) => note !== verdict.summary),
    recheck: savedTestCommands(workspace, tests, findings).map((command) => ({ purpose, command })),
  };
}

function verifyVerdict({ doubts: [doubt], cosmetic }: ReportCard, judgement: Judgement | undefined): Verdict {
  if (judgement && judgement.status !== "same") return { status: judgement.status, summary: judgement.summary };
  if (doubt) return { status: "unverified", summary: doubt };
  const unchanged =
    cosmetic.length > 0 ? "The code is the same, but for any comments and layout." : "No existing source file changed.";
  return { status: "same", summary: judgement?.summary ?? unchanged };
}

/** Where a test command is the only judge, its files share one verdict. */
function verdictOn(file: string, { cosmetic }: ReportCard, { judgement }: Evidence): FileVerdict {
  const blank: FileVerdict = { file, status: "same", differences: [], gaps: [], doubts: [], changed: noCoverage };
  if (!judgement || cosmetic.includes(file)) return blank;
  const { status, summary, verdicts = [] } = judgement;
  const doubts = status === "unverified" ? [summary] : [];
  return verdicts.find((each) => each.file === file) ?? { ...blank, status, doubts };
}

function pinVerdict({ findings, judgement }: Evidence): Verdict {
  const passed = judgement?.passed.generated ?? 0;
  if (passed === 0) return { status: "unverified", summary: `Nothing could be pinned. ${judgement?.summary ?? ""}` };
  const pinned = findings.filter(({ testNames }) => testNames.length > 0).map(({ file }) => file);
  const left = findings.length - pinned.length;
  const rest = left > 0 ? ` ${count(left, "file")} could not be pinned.` : "";
  return { status: "passed", summary: `Pinned ${someOf(pinned)} with ${count(passed, "test")}.${rest}` };
}

function fileRecord(path: string, originalHash: string, { candidate, findings }: Evidence): FileRecord {
  const text = candidate?.[path];
  const own = findings.find(({ file }) => file === path);
  const coverage = coverageOf(own);
  return {
    path,
    originalHash,
    resultHash: text === undefined ? originalHash : sha256(text),
    ranIn: own?.ranIn,
    coverage: coverage && { before: coverage.original, after: coverage.candidate },
  };
}
