import { dirname, join } from "node:path";
import type { RunRequest, Suite, TestResult, TestRun } from "../../test-runner.ts";
import type { JobContext, Workspace } from "../../types.ts";
import { testEnvironment } from "./server.ts";

const commandLimitSeconds: number = 900;
const startsPytest: RegExp =
  /^\s*(?:python3?\s+-m\s+)?pytest((?:\s+(?:[\p{ID_Continue}./:=,-]+|"[^"$`\\]*"|'[^']*'))*)\s*$/u;

/** A plain pytest command runs under our runner, test by test. Anything else is the shell's business. */
export function suiteForCommand(command: string, workspace: Workspace): Suite {
  const words = workspace.testFramework === "pytest" ? startsPytest.exec(command)?.[1] : undefined;
  if (words === undefined) return { kind: "opaque", command };
  const unquoted = (words.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
  return { kind: "project", files: [], arguments: unquoted };
}

/** Runs the user's command as a single test, which passes on exit code 0. */
export async function runCommand(context: JobContext, command: string, request: RunRequest): Promise<TestRun> {
  const { python, root: project } = context.workspace;
  const { root, home, patienceSeconds } = request;
  const environment = dirname(dirname(python.executable));
  const started = performance.now();
  const { exitCode, stoppedBy, stdout, stderr } = await context.sandbox.run({
    purpose: "tests",
    command: ["/bin/sh", "-c", inCopy(command, project, environment)],
    cwd: root,
    read: python.readPaths,
    write: [home, root],
    env: { ...testEnvironment(python), PYTHONPATH: python.importRoots.map((each) => join(root, each)).join(":") },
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

/** The copy has no environment of its own, so a leading `.venv/bin/` is dropped: that folder is first on PATH. */
function inCopy(command: string, project: string, environment: string): string {
  const programs = `${environment.slice(project.length + 1)}/bin/`;
  const bare = command.replace(/^\s*\.\//, "");
  return environment.startsWith(`${project}/`) && bare.startsWith(programs) ? bare.slice(programs.length) : command;
}
