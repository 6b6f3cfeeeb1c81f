import type { Coverage } from "../explore/types.ts";
import type { ProjectPath } from "../languages/types.ts";
import type { RunRecord } from "../run/record.ts";

export type FindingRule =
  | "behaviour-changed"
  | "test-failed"
  | "unverified"
  | "complexity"
  | "duplication"
  | "coverage"
  | "mutation-score"
  | "test-edited"
  | "test-skipped"
  | "test-deleted"
  | "policy-edited";

/** One thing that a reviewer should know. Every output of the gate is made from these. */
export interface Finding {
  rule: FindingRule;
  /** An error fails the gate. A warning does so only where it leaves the change unverified. */
  level: "error" | "warning" | "note";
  /** In the new version, or in the old one if it is gone. */
  file: ProjectPath;
  line?: number;
  /** The function or test, by dotted name. */
  scope?: string;
  /** One sentence. */
  message: string;
  /** What shows it: source that one can paste, with both outcomes. */
  call?: { source: string; before: string; after: string };
  /** For an intended change: the flag or commit trailer that names it. */
  acceptedBy?: string;
}

export interface GatedFile {
  path: ProjectPath;
  /** Where it was at the base, if it was renamed. */
  from?: ProjectPath;
  /** `skipped` is for another shard's file, one that the policy ignores, or one that no `refactor:` commit touched. */
  status: "same" | "differs" | "unverified" | "accepted" | "added" | "test" | "not source" | "skipped";
  changed?: Coverage;
  isCached?: boolean;
}

/** What a gate adds to its result.json. */
export interface GateFacts {
  base: { ref: string; commit: string };
  head: "working tree" | "index";
  shard?: { index: number; count: number };
  files: GatedFile[];
  findings: Finding[];
}

/** `status` is `same`, `passed` (with accepted or allowed findings), `differs`, `failed` (a threshold) or `unverified`. */
export type GateRecord = Omit<RunRecord, "workflow" | "sandbox"> & {
  workflow: "gate";
  /** Absent when no code had to run. */
  sandbox?: RunRecord["sandbox"];
  gate: GateFacts;
};
