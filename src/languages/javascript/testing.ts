import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { asset } from "../../run/assets.ts";
import { removeFolder } from "../../run/workspace/remove-folder.ts";
import { readJournal } from "../journal.ts";
import { runOpaque } from "../opaque-command.ts";
import type { RunRequest, TestRun, TestRunner } from "../test-runner.ts";
import type { JobContext } from "../types.ts";
import { nodeReadPaths, SUITE_ENDING } from "./toolchain.ts";

const startSeconds: number = 3;

/** node:test for the generated suites, and the shell for the user's own command. */
export function openNodeRunner(context: JobContext): TestRunner {
  const { scratch } = context.workspace;
  mkdirSync(scratch, { recursive: true });
  const folder = realpathSync(mkdtempSync(join(scratch, "judge-")));
  return {
    folder,
    async run(request) {
      const { suite } = request;
      if (suite.kind === "opaque") return runCommand(context, suite.command, request);
      const runs: TestRun[] = [];
      for (const file of suite.files) runs.push(await runSuite(context, file, request));
      return runs.reduce(together);
    },
    suitesAmong: (files) => files.map(({ path }) => path).filter((path) => path.endsWith(SUITE_ENDING)),
    suiteForCommand: (command) => ({ kind: "opaque", command }),
    isTestCode: (file) => /\.(test|spec)\.\w+$|(^|\/)(tests?|__tests__)\//.test(file),
    removedPrivateName: () => undefined,
    closes: () => false,
    close: () => removeFolder(folder),
  };
}

async function runSuite(
  { workspace, sandbox, signal }: JobContext,
  file: string,
  request: RunRequest,
): Promise<TestRun> {
  const { root, generated, home, only, skip, patienceSeconds } = request;
  const journal = join(home, `${file}.jsonl`);
  const skipped = skip.flatMap((id) => (id.startsWith(`${file}::`) ? id.slice(file.length + 2) : []));
  // A test's name holds only letters, digits and spaces.
  const wanted = `--test-name-pattern=^(?!(${skipped.join("|")})$)(${only?.join("|") || ".*"})$`;
  const { exitCode, stoppedBy, stdout, stderr } = await sandbox.run({
    purpose: "tests",
    command: [process.execPath, "--require", asset("dist", "javascript-journal.cjs"), wanted, join(generated, file)],
    cwd: root,
    read: [generated, workspace.original, ...nodeReadPaths(workspace.root)],
    write: [home, root],
    env: { XIYOU_JOURNAL: journal, XIYOU_PACKAGES_IN: workspace.root },
    limits: { seconds: patienceSeconds + startSeconds },
    signal,
  });
  signal?.throwIfAborted();
  return readJournal({
    exitCode,
    hung: stoppedBy === "time",
    serverStoppedBy: stoppedBy,
    journal: existsSync(journal) ? readFileSync(journal, "utf8") : "",
    log: stdout + stderr,
  });
}

function runCommand(context: JobContext, command: string, request: RunRequest): Promise<TestRun> {
  const packages = join(context.workspace.root, "node_modules");
  const link = join(request.root, "node_modules");
  if (existsSync(packages) && !existsSync(link)) symlinkSync(packages, link);
  const env = { PATH: [join(link, ".bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":") };
  return runOpaque(context, command, request, { line: command, read: nodeReadPaths(context.workspace.root), env });
}

function together(one: TestRun, other: TestRun): TestRun {
  return {
    results: new Map([...one.results, ...other.results]),
    interruption: one.interruption ?? other.interruption,
    exitCode: one.exitCode === 0 ? other.exitCode : one.exitCode,
    executed: new Set([...(one.executed ?? []), ...(other.executed ?? [])]),
    slowestSeconds: Math.max(one.slowestSeconds, other.slowestSeconds),
    log: one.log + other.log,
  };
}
