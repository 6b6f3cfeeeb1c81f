import type { Scan } from "../types.ts";

/** Scans a skill, a SKILL.md or a folder of many skills. */
export function scanSkill(path: string): Scan {
  throw new Error(`The scan of ${path} is not written yet.`);
}
