import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../src/run/collections.ts";
import { contenders, type Said } from "./contenders.ts";
import { inTemporaryFolder } from "./tools.ts";

/** What a tool made of one pair. */
export interface Attempt {
  expected: string;
  said: Said;
  seconds: number;
}

/** `pair` is a folder that holds before.py, after.py and case.json. */
export function attempt(tool: string, pair: string): Attempt {
  const contender = contenders[tool];
  if (!contender) throw new Error(`No tool is called "${tool}". Choose from: ${Object.keys(contenders).join(", ")}.`);
  const { verdict } = JSON.parse(readFileSync(join(pair, "case.json"), "utf8")) as { verdict: string };
  return inTemporaryFolder((cwd) => {
    for (const file of ["before.py", "after.py"]) copyFileSync(join(pair, file), join(cwd, file));
    return { expected: verdict, ...contender(cwd) };
  });
}

export function meanSeconds(attempts: Attempt[]): number {
  return sum(attempts, ({ seconds }) => seconds) / attempts.length;
}

export const scoreHead: string[] = ["Changes caught", "False alarms", "Errors", "Mean time"];

export function scoreOf(attempts: Attempt[]): string[] {
  const flagged = (verdict: string): string => {
    const cases = attempts.filter(({ expected }) => expected === verdict);
    return `${cases.filter(({ said }) => said === "differs").length} of ${cases.length}`;
  };
  const errors = attempts.filter(({ said }) => said === "error").length;
  return [flagged("differs"), flagged("same"), String(errors), `${meanSeconds(attempts).toFixed(2)} s`];
}
