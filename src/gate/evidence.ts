import type { ProjectPath } from "../languages/types.ts";
import type { RunRecord } from "../run/record.ts";
import type { Finding, GatedFile } from "./types.ts";

/** A function or a test, as an acceptance may name it. */
export interface Named {
  file: ProjectPath;
  name: string;
}

export interface Observation extends Finding {
  /** If all of these are accepted, so is this. */
  followsFrom?: Named[];
  /** The changed files that it counts against, where it lies elsewhere. */
  blames?: ProjectPath[];
}

/** What the checks found, before anything is accepted or allowed. This is what the cache keeps. */
export interface Evidence {
  files: GatedFile[];
  observations: Observation[];
  /** One for each time that the engine ran. */
  runs: RunRecord[];
  notes: string[];
}

export function together(parts: Partial<Evidence>[]): Evidence {
  return {
    files: parts.flatMap(({ files = [] }) => files),
    observations: parts.flatMap(({ observations = [] }) => observations),
    runs: parts.flatMap(({ runs = [] }) => runs),
    notes: parts.flatMap(({ notes = [] }) => notes),
  };
}

export function doubt(file: ProjectPath, message: string): Observation {
  return { rule: "unverified", level: "warning", file, message };
}
