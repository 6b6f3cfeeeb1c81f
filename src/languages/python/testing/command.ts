import { dirname, join } from "node:path";
import { runOpaque } from "../../opaque-command.ts";
import type { RunRequest, Suite, TestRun } from "../../test-runner.ts";
import type { JobContext, Workspace } from "../../types.ts";
import { frameworkOf, pythonOf } from "../project/toolchain.ts";
import { testEnvironment } from "./server.ts";

const startsPytest: RegExp =
  /^\s*(?:python3?\s+-m\s+)?pytest((?:\s+(?:[\p{ID_Continue}./:=,-]+|"[^"$`\\]*"|'[^']*'))*)\s*$/u;

/** A plain pytest command runs under our runner, test by test. Anything else is the shell's business. */
export function suiteForCommand(command: string, workspace: Workspace): Suite {
  const words = frameworkOf(workspace) === "pytest" ? startsPytest.exec(command)?.[1] : undefined;
  if (words === undefined) return { kind: "opaque", command };
  const unquoted = (words.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
  return { kind: "project", files: [], arguments: unquoted };
}

export function runCommand(context: JobContext, command: string, request: RunRequest): Promise<TestRun> {
  const { root: project } = context.workspace;
  const python = pythonOf(context.workspace);
  const environment = dirname(dirname(python.executable));
  const env = {
    ...testEnvironment(python),
    PYTHONPATH: python.importRoots.map((each) => join(request.root, each)).join(":"),
  };
  return runOpaque(context, command, request, {
    line: inCopy(command, project, environment),
    read: python.readPaths,
    env,
  });
}

/** The copy has no environment of its own, so a leading `.venv/bin/` is dropped: that folder is first on PATH. */
export function inCopy(command: string, project: string, environment: string): string {
  const programs = `${environment.slice(project.length + 1)}/bin/`;
  const bare = command.replace(/^\s*\.\//, "");
  return environment.startsWith(`${project}/`) && bare.startsWith(programs) ? bare.slice(programs.length) : command;
}
