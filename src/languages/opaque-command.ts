import type { RunRequest, TestResult, TestRun } from "./test-runner.ts";
import type { JobContext } from "./types.ts";

const commandLimitSeconds: number = 900;

interface Launch {
  /** The command as it has to be spelt in the copy. */
  line: string;
  read: string[];
  env: Record<string, string>;
}

/** Runs the user's command as a single test, which passes on exit code 0. */
export async function runOpaque(
  context: JobContext,
  command: string,
  request: RunRequest,
  { line, read, env }: Launch,
): Promise<TestRun> {
  const { root, home, patienceSeconds } = request;
  const started = performance.now();
  const { exitCode, stoppedBy, stdout, stderr } = await context.sandbox.run({
    purpose: "tests",
    command: ["/bin/sh", "-c", line],
    cwd: root,
    read,
    write: [home, root],
    env,
    limits: { seconds: Math.min(patienceSeconds, commandLimitSeconds) },
    signal: context.signal,
  });
  context.signal?.throwIfAborted();
  const log = stdout + stderr;
  const ending = stoppedBy === "time" ? "it hung, and was stopped" : `it exited with ${exitCode ?? "a signal"}`;
  const result: TestResult =
    exitCode === 0 && !stoppedBy
      ? { outcome: "passed", message: "", arcs: [] }
      : { outcome: "failed", message: `${log.slice(-4000).trimEnd()}\n${ending}`, arcs: [] };
  return { results: new Map([[command, result]]), exitCode, slowestSeconds: (performance.now() - started) / 1000, log };
}
