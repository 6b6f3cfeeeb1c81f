import { join, posix } from "node:path";
import type { ProjectPath, TestFramework } from "../../types.ts";
import { programOf, runnerAround } from "./packages.ts";

const FRAMEWORKS = ["vitest", "jest"] as const;

/** The runner that tests are written for: the one asked for, else the one nearest to `files`, else Node's own. */
export function chooseJavaScriptFramework(
  root: string,
  asked: string | undefined,
  warn: (message: string) => void,
  files: ProjectPath[] = [],
): TestFramework {
  const folders = files.length > 0 ? [...new Set(files.map(posix.dirname))] : ["."];
  const isInstalled = (name: string): boolean => folders.some((folder) => programOf(name, join(root, folder)));
  const configured = folders.map((folder) => runnerAround(root, folder, FRAMEWORKS)?.name).find(Boolean);
  const usual = configured && isInstalled(configured) ? configured : "node:test";
  const name = asked?.trim().toLowerCase() ?? configured ?? usual;
  if (name === "node:test" || name === "node") return "node:test";
  const known = FRAMEWORKS.find((each) => each === name);
  if (known && isInstalled(known)) return known;
  const problem = known
    ? `${known} is not installed in the project`
    : `"${asked}" is not a JavaScript test framework that xiyou writes for (jest, vitest, node:test)`;
  warn(`${problem}. Using ${usual}.`);
  return usual;
}
