import { spawnSync } from "node:child_process";
import { attack } from "../../src/explore/index.ts";
import type { Findings } from "../../src/explore/types.ts";
import { contextFor, folderWith } from "../project/projects.ts";

type Files = Record<string, string>;
type Options = { others?: Files; file?: string; budgetMs?: number; newTests?: Files };

/** For a search that is not meant to find anything, and so would not end early. */
export const briefly = { budgetMs: 500 };

/** Attacks `file` after one replacement in it, or after it is replaced whole. */
export async function attacked(
  before: string,
  change: string | string[],
  { others = {}, file = "shop.py", budgetMs = 20_000, newTests }: Options = {},
) {
  const after = typeof change === "string" ? change : before.replace(change[0] ?? "", change[1] ?? "");
  if (after === before) throw new Error("the change does not apply");
  const context = await contextFor({ [file]: `${before}\n`, ...others });
  const projectTests = Object.keys(others).filter((path) => path.startsWith("test_"));
  const findings = await attack(context, {
    file,
    candidate: { [file]: `${after}\n` },
    projectTests,
    newTests,
    seed: 1,
    budgetMs,
  });
  return { ...findings, after, verdict: verdictOf(findings) };
}

function verdictOf({ counterexample, loadFailure, gaps, doubts }: Findings) {
  if (counterexample) return "differs";
  return loadFailure || gaps.length > 0 || doubts.length > 0 ? "unverified" : "same";
}

/** Runs a saved suite as its user would: with plain unittest, from the root of a project. */
export function runSuite({ tests }: Findings, project: Files, hashSeed = 1) {
  const cwd = folderWith({
    ...project,
    ...Object.fromEntries(tests.map(({ path, text }) => [`pinned/${path}`, text])),
  });
  const env = { ...process.env, PYTHONHASHSEED: String(hashSeed) };
  const { status, stderr } = spawnSync("python3", ["-m", "unittest", "discover", "pinned"], {
    cwd,
    env,
    encoding: "utf8",
  });
  return { passed: status === 0, output: stderr };
}
