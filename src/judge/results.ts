import type { TestResult, TestRun } from "../languages/test-runner.ts";

/** What became of a test in a run. One that never reported has failed, for its file's reason or the run's. */
export function resultOf(run: TestRun, id: string): TestResult {
  const own = run.results.get(id);
  if (own?.outcome === "failed" || own?.outcome === "passed") return own;
  const container = [...containersOf(id)]
    .map((each) => run.results.get(each))
    .find((each) => each?.outcome === "failed");
  if (container) return container;
  return { outcome: "failed", message: own ? "it was skipped" : whyItIsMissing(run, id), arcs: [] };
}

export function passes(run: TestRun, id: string): boolean {
  return run.results.get(id)?.outcome === "passed";
}

/** The line of a failure that says most. */
export function gist(message: string): string {
  const lines = message.split("\n").filter((line) => line.trim());
  const errors = lines.filter((line) => /^(E\s+)?[\w.]*(Error|Exception|Exit|error)\b|^ERROR:/.test(line));
  const namesATest = lines.find((each) => /^--- FAIL: |^test .* FAILED$|^not ok /.test(each));
  const telling = lines.find((each) => /^E |^\s*Cannot find module/.test(each));
  const line = namesATest ?? errors.at(-1) ?? telling ?? lines.at(-1) ?? "no message";
  return line.replace(/^E\s+/, "").trim().slice(0, 200);
}

function whyItIsMissing(run: TestRun, id: string): string {
  const { during, reason } = run.interruption ?? {};
  if (reason === undefined) return run.results.size > 0 ? "it did not run" : `it did not run\n${run.log.slice(-2000)}`;
  return during === id ? reason : `it did not run: ${reason}${during ? `, in ${during}` : ""}`;
}

/** "a/b.py::C::test" lies in "a/b.py::C", "a/b.py" and "a". */
function* containersOf(id: string): Generator<string> {
  for (const { index } of [...id.matchAll(/::|\//g)].reverse()) yield id.slice(0, index);
}
