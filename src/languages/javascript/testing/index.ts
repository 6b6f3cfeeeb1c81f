import { removeScratch, runnerFolder } from "../../../run/scratch.ts";
import { linkPackages } from "../../../run/workspace/node-packages.ts";
import { runOpaque } from "../../opaque-command.ts";
import type { RunRequest, TestRun, TestRunner } from "../../test-runner.ts";
import type { JobContext } from "../../types.ts";
import { nodeReadPaths } from "../resolve/read-paths.ts";
import { Reach } from "./closes.ts";
import { launchFor, suiteForCommand } from "./command.ts";
import { launch, testEnvironment } from "./launch.ts";
import { removedPrivateName } from "./private-names.ts";
import { planProjectTests } from "./project-tests.ts";
import type { Launch } from "./runners.ts";
import { isSuite, planSavedSuites } from "./saved-suites.ts";
import { isJavaScriptTest } from "./test-files.ts";

/** Each hang costs a wait, and code that hangs in two test files will hang in the rest. */
const MOST_HANGS = 2;

/** Runs tests under the runner that they were written for, in the sandbox. */
export function openNodeRunner(context: JobContext): TestRunner {
  const { workspace } = context;
  const folder = runnerFolder(workspace.scratch);
  const reach = new Reach();

  async function run(request: RunRequest): Promise<TestRun> {
    const { suite, root, trace } = request;
    if (suite.kind === "generated") return runAll(context, request, planSavedSuites(workspace, request, suite.files));
    linkPackages(workspace.root, root);
    if (suite.kind === "opaque") return runCommand(context, suite.command, request);
    await reach.instrument(root, trace);
    if (suite.arguments) return runAll(context, request, [launchFor(suite.arguments, workspace)]);
    const { launches, notRun } = planProjectTests(workspace, suite.files);
    return { ...(await runAll(context, request, launches)), notRun };
  }

  return {
    folder,
    run,
    suitesAmong: (files) => files.map(({ path }) => path).filter(isSuite),
    suiteForCommand: (command) => suiteForCommand(command, workspace),
    isTestCode: isJavaScriptTest,
    removedPrivateName,
    closes: (gap, source, arcs) => reach.closes(gap, source, arcs),
    close: () => removeScratch(folder),
  };
}

/** One after another, as tests may share files and ports. */
async function runAll(context: JobContext, request: RunRequest, launches: Launch[]): Promise<TestRun> {
  let all: TestRun = { results: new Map(), exitCode: 0, slowestSeconds: 0, log: "" };
  let hangs = 0;
  for (const each of launches) {
    const { run, hung } = await launch(context, request, each);
    all = together(all, run);
    if (hung && ++hangs === MOST_HANGS) return { interruption: { reason: "it hung, and was stopped" }, ...all };
  }
  return all;
}

function runCommand(context: JobContext, command: string, request: RunRequest): Promise<TestRun> {
  const env = testEnvironment(request.root);
  return runOpaque(context, command, request, { line: command, read: nodeReadPaths(context.workspace.root), env });
}

function together(one: TestRun, other: TestRun): TestRun {
  const interruption = one.interruption ?? other.interruption;
  return {
    results: new Map([...one.results, ...other.results]),
    ...(interruption && { interruption }),
    exitCode: one.exitCode === 0 ? other.exitCode : one.exitCode,
    executed: new Set([...(one.executed ?? []), ...(other.executed ?? [])]),
    executedInSnapshot: new Set([...(one.executedInSnapshot ?? []), ...(other.executedInSnapshot ?? [])]),
    slowestSeconds: Math.max(one.slowestSeconds, other.slowestSeconds),
    log: one.log + other.log,
  };
}
