import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Settings } from "../../../../sandbox/probes/javascript/journal/record.ts";
import { asset } from "../../../run/assets.ts";
import { escapeRegExp } from "../../../run/words.ts";
import { readJournal } from "../../journal.ts";
import type { RunRequest, TestRun } from "../../test-runner.ts";
import type { JobContext } from "../../types.ts";
import { nodeReadPaths } from "../resolve/read-paths.ts";
import { explained } from "./failures.ts";
import { JournalWatch } from "./journal-watch.ts";
import { argumentsOf, judgesWholeFiles, type Launch } from "./runners.ts";

const LIMIT_SECONDS = 900;

/** Starts a runner once, on a copy of the project, and reads what became of its tests. */
export async function launch(
  { workspace, sandbox, signal }: JobContext,
  request: RunRequest,
  plan: Launch,
): Promise<{ run: TestRun; hung: boolean }> {
  const { root, generated, home, suite } = request;
  const { runner, program, files } = plan;
  const own = mkdtempSync(join(home, "launch-"));
  const settings: Settings = {
    journal: join(own, "journal.jsonl"),
    root,
    testRoot: suite.kind === "generated" ? generated : root,
    originals: [workspace.original, workspace.root].map((folder) => realpathSync(folder)),
    traced: request.trace,
    test: judgesWholeFiles(runner) ? files[0] : undefined,
  };
  const paths = files.map((file) => join(settings.testRoot, file));
  const reporter = reporterFor(plan, own, suite.kind === "generated" ? generated : join(root, plan.folder));
  const args = argumentsOf(plan, { reporter, pattern: patternFor(plan, request), paths });
  const preload = `--require ${JSON.stringify(asset("dist", "javascript-journal.cjs"))}`;
  const watch = new JournalWatch(settings.journal, request.patienceSeconds);
  const { exitCode, stoppedBy, stdout, stderr } = await sandbox
    .run({
      purpose: "tests",
      command: [process.execPath, ...(program ? [program] : []), ...args],
      cwd: join(root, plan.folder),
      read: [workspace.original, ...nodeReadPaths(workspace.root)],
      write: [home, root, generated],
      env: {
        ...testEnvironment(root),
        ...plan.env,
        NODE_OPTIONS: `${preload} ${plan.env.NODE_OPTIONS ?? ""}`,
        XIYOU_JOURNAL: JSON.stringify(settings),
        XIYOU_RUNNER: runner,
      },
      limits: { seconds: LIMIT_SECONDS },
      signal: signal ? AbortSignal.any([signal, watch.signal]) : watch.signal,
    })
    .finally(() => {
      watch.stop();
      rmSync(reporter, { force: true });
    });
  signal?.throwIfAborted();
  const hung = stoppedBy === "time" || watch.signal.aborted;
  const { journal } = watch;
  const run = readJournal({ exitCode, hung, serverStoppedBy: stoppedBy, journal, log: stdout + stderr });
  const judged = asWholeFile(plan, { ...run, slowestSeconds: watch.longestSilence }, journal);
  for (const [id, result] of judged.results) judged.results.set(id, explained(result, root));
  return { run: judged, hung };
}

/** Of any test run. With CI set, no runner waits for changes or writes new snapshots. */
export function testEnvironment(root: string): Record<string, string> {
  const programs = [join(root, "node_modules/.bin"), dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"];
  return { PATH: programs.join(":"), CI: "true", NODE_OPTIONS: "", npm_config_update_notifier: "false" };
}

/** The file stands for its tests where the runner names none, or ended before the first. */
function asWholeFile({ runner, files: [file, another] }: Launch, run: TestRun, journal: string): TestRun {
  const { results, exitCode, log } = run;
  const isEmpty = results.size === 0 && exitCode !== 0 && !run.interruption?.during;
  if (file === undefined || another !== undefined || !(judgesWholeFiles(runner) || isEmpty)) return run;
  // Ava's tests run in workers, and it notices by itself when one exits.
  const reason = runner === "ava" && exitCode !== null ? undefined : run.interruption?.reason;
  const passes = exitCode === 0 && !reason && !/^not ok(?!.*# (TODO|SKIP))/im.test(log);
  const failure = log.slice(Math.max(0, log.search(/^not ok/m))).slice(0, 4000);
  const ending = {
    event: "ended",
    id: file,
    outcome: passes ? "passed" : "failed",
    message: passes ? "" : `${failure}\n${reason ?? `it exited with ${exitCode}`}`,
    arcs: [],
  };
  const whole = readJournal({ exitCode, hung: false, journal: `${journal}\n${JSON.stringify(ending)}`, log });
  return { ...run, results: whole.results, interruption: undefined };
}

/** Runners take a reporter by its path. The class itself is in the preloaded journal, whose state it shares. */
function reporterFor({ runner }: Launch, own: string, runnersRoot: string): string {
  // Vite refuses to load a file from outside its root.
  const [path, exported] =
    runner === "vitest"
      ? [join(runnersRoot, `xiyou-${basename(own)}.mjs`), "export default"]
      : [join(own, "reporter.cjs"), "module.exports ="];
  writeFileSync(path, `${exported} globalThis[Symbol.for("xiyou.reporters")]["${runner}"];\n`);
  return path;
}

function patternFor({ runner, files }: Launch, { only = [], skip }: RunRequest): string | undefined {
  const skipped = skip.flatMap((id) => {
    const [file = "", ...titles] = id.replace(/ #\d+$/, "").split("::");
    if (files.length > 0 && !files.includes(file)) return [];
    return (runner === "node:test" ? titles.slice(-1) : titles).join(" ");
  });
  const anyOf = (titles: string[]): string => titles.map(escapeRegExp).join("|");
  if (skipped.length + only.length === 0) return undefined;
  return `^(?! ?(${anyOf(skipped)})$) ?(${anyOf(only) || "[^]*"})$`;
}
