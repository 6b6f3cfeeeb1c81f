import { spawnSync } from "node:child_process";
import { delimiter, resolve } from "node:path";

/** Puts a Python with pytest on PATH for the tests. The machine's own Python is left as it is. */
export function setup(): void {
  if (succeeds("python3", "-c", "import pytest")) return;
  const environment = resolve("node_modules/.cache/test-python");
  const python = `${environment}/bin/python`;
  const isReady =
    succeeds(python, "-c", "import pytest") ||
    (succeeds("python3", "-m", "venv", environment) && succeeds(python, "-m", "pip", "install", "pytest"));
  if (isReady) process.env.PATH = `${environment}/bin${delimiter}${process.env.PATH}`;
  else console.warn("pytest could not be installed, so the tests that need it are skipped.");
}

function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}
