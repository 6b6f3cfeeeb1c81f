import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { removeScratch, runnerFolder } from "../../../run/scratch.ts";
import { hasProjectFile } from "../../../run/workspace/find-root.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import { readJournal } from "../../journal.ts";
import type { RunRequest, TestRun, TestRunner } from "../../test-runner.ts";
import type { JobContext, ProjectPath, Workspace } from "../../types.ts";
import { usualRoots } from "../project/find-python.ts";
import { isTestCode, locateModule } from "../project/index.ts";
import { pythonOf } from "../project/toolchain.ts";
import { closes } from "./closes.ts";
import { runCommand, suiteForCommand } from "./command.ts";
import { removedPrivateName } from "./private-names.ts";
import { startServer } from "./server.ts";

const suiteLimitSeconds: number = 900;

/** pytest or unittest, in a sandboxed server that starts warming up at once. */
export function openPythonRunner(context: JobContext): TestRunner {
  const { workspace } = context;
  const folder = runnerFolder(workspace.scratch);
  const server = startServer(context, folder);

  async function run(request: RunRequest): Promise<TestRun> {
    const { suite, root, home, skip, trace } = request;
    if (suite.kind === "opaque") return runCommand(context, suite.command, request);
    const isolated = suite.kind === "generated";
    const answer = await server.ask({
      root,
      snapshot: realpathSync(workspace.original),
      testRoot: isolated ? request.generated : root,
      home,
      importRoots: importRoots(workspace, isolated ? [] : suite.files).map((each) => join(root, each)),
      modules: suite.files.map((file) => testModule(workspace, request, file)),
      arguments: isolated ? [] : (suite.arguments ?? []),
      isolated,
      skip,
      only: request.only ?? [],
      trace,
      patience: request.patienceSeconds,
      limit: suiteLimitSeconds,
    });
    return readJournal(answer);
  }

  return {
    folder,
    run,
    suitesAmong: (files) => files.map(({ path }) => path).filter((path) => /(^|\/)test_[^/]*\.py$/.test(path)),
    suiteForCommand: (command) => suiteForCommand(command, workspace),
    isTestCode,
    removedPrivateName,
    closes,
    async close(): Promise<void> {
      await server.stop();
      await removeScratch(folder);
    },
  };
}

/** In a repository of several projects, a test also imports from its own. */
function importRoots(workspace: Workspace, tests: ProjectPath[]): ProjectPath[] {
  const own = [...new Set(tests.map(dirname))].flatMap((folder) => {
    const home = lineage(folder).find((each) => hasProjectFile(join(workspace.original, each)));
    return home ? usualRoots(join(workspace.original, home)).map((each) => join(home, each)) : [];
  });
  return [...new Set([...pythonOf(workspace).importRoots, ...own])];
}

function testModule(workspace: Workspace, { suite, root, generated }: RunRequest, file: string): object {
  if (suite.kind === "generated") {
    const path = join(generated, file);
    return { file: path, name: file.replace(/^.*\/|\.py$/g, ""), importRoot: dirname(path) };
  }
  const { name, importRoot } = locateModule(workspace, file);
  return { file: join(root, file), name, importRoot: join(root, importRoot) };
}
