import { existsSync, renameSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../run/errors.ts";
import { partialSuffix, readJsonSync } from "../run/files.ts";
import { refuseNewer } from "../run/formats.ts";
import { ledgerPath } from "../run/runs.ts";
import type { Filter, Phase, PhaseRecord } from "../skills/types.ts";

/** Where the phases of a work folder stand. It outlives each run, and holds hashes and paths but no contents. */
export interface Ledger {
  skill: string;
  goal?: string;
  /** The hash of the goal and the input documents. */
  inputs: string;
  /** Each after those that it needs. */
  phases: Entry[];
}

export interface Entry extends PhaseRecord {
  /** Of the newest version of the artifact. */
  hash?: string;
  /** The hashes that the newest version was made from. */
  basis?: string[];
  /** What the user asked for. It stays until it is done or has failed, so a resumed run finds it. */
  order?: Order;
  isReopened?: boolean;
}

export interface Order {
  mode: "redo" | "revision";
  filter?: Filter;
  instruction?: string;
}

export function loadLedger(workDir: string): Ledger {
  if (!existsSync(ledgerPath(workDir))) throw new UsageError(`${workDir} holds no run of a skill.`);
  const { formatVersion, ...ledger } = readJsonSync<Ledger & { formatVersion?: number }>(ledgerPath(workDir));
  refuseNewer(ledgerPath(workDir), formatVersion);
  return ledger;
}

/** Not asynchronous: phases that end together must not overtake each other. */
export function saveLedger(workDir: string, ledger: Ledger): void {
  settle(ledger);
  const path = ledgerPath(workDir);
  writeFileSync(path + partialSuffix, JSON.stringify({ formatVersion: 1, ...ledger }));
  renameSync(path + partialSuffix, path);
}

/** The entries of a workflow's phases, with what earlier runs made of them. */
export function entriesFor(phases: Phase[], earlier: Entry[]): Entry[] {
  return phases.map(({ name, group, needs, artifact }) => {
    const [path, entry] = [`artifacts/${artifact}`, earlier.find((each) => each.name === name)];
    if (entry?.hash && entry.artifact !== path)
      throw new UsageError(`Phase ${name} now saves ${artifact}, not ${entry.artifact}. Use a new --work-dir.`);
    // After a revision or a redo that failed, the earlier version stands.
    const summary = entry?.hash && entry.status === "failed" ? "" : (entry?.summary ?? "");
    return { versions: [], ...entry, name, group, needs, artifact: path, summary, status: "waiting" };
  });
}

/** Works out which phases are complete and which are stale. */
export function settle(ledger: Ledger): void {
  for (const entry of ledger.phases) {
    if (entry.status !== "running" && entry.status !== "failed") entry.status = standing(ledger, entry);
  }
}

function standing(ledger: Ledger, entry: Entry): Entry["status"] {
  if (!entry.hash || entry.order || entry.isReopened) return "waiting";
  const isCurrent = unmetNeeds(ledger, entry).length === 0 && isDeepStrictEqual(entry.basis, basisOf(ledger, entry));
  return isCurrent ? "complete" : "stale";
}

export function basisOf(ledger: Ledger, entry: Entry): string[] {
  return [ledger.inputs, ...neededBy(ledger, [entry]).map(({ name, hash }) => `${name} ${hash}`)].sort();
}

export function hasCurrentInputs({ inputs }: Ledger, { basis = [] }: Entry): boolean {
  return basis.includes(inputs);
}

/** All that these need, directly or not. */
export function neededBy({ phases }: Ledger, entries: Entry[]): Entry[] {
  const names = new Set(entries.flatMap(({ needs }) => needs));
  for (const { name, needs } of [...phases].reverse()) if (names.has(name)) for (const need of needs) names.add(need);
  return phases.filter(({ name }) => names.has(name));
}

/** Why a phase cannot start. Empty when it can. */
export function unmetNeeds({ phases }: Ledger, { needs }: Entry): string[] {
  return phases
    .filter(({ name, status }) => needs.includes(name) && status !== "complete")
    .map(({ name, status }) => `It needs ${name}, which ${status === "failed" ? "has" : "is"} ${status}.`);
}

/** The phase of this name, and those of the group of this name. */
export function entriesCalled({ phases, skill }: Ledger, name: string): Entry[] {
  const called = phases.filter((entry) => entry.name === name || entry.group === name);
  if (called.length > 0) return called;
  const names = new Set(phases.flatMap((entry) => [entry.group, entry.name]));
  throw new UsageError(`${skill} has no phase "${name}". Choose from: ${[...names].join(", ")}.`);
}

export function phaseRecords(ledger: Ledger): PhaseRecord[] {
  return ledger.phases.map((entry) => {
    const { name, group, needs, artifact, status, summary, versions } = entry;
    const waits = status === "complete" ? [] : unmetNeeds(ledger, entry);
    return { name, group, needs, artifact, status, summary: waits.join(" ") || summary, versions };
  });
}
