import { lstatSync, mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Finished, Launch } from "../../../sandbox/types.ts";
import { applyChanges } from "../../agents/wukong/goal/changes.ts";
import { copySnapshot, listSnapshot } from "../../judge/copy.ts";
import { nodeReadPaths } from "../../languages/javascript/resolve/read-paths.ts";
import { testEnvironment as nodeEnvironment } from "../../languages/javascript/testing/launch.ts";
import { buildCaches } from "../../languages/other/build-caches.ts";
import { otherToolchain } from "../../languages/other/toolchain.ts";
import { inCopy } from "../../languages/python/testing/command.ts";
import { testEnvironment as pythonEnvironment } from "../../languages/python/testing/server.ts";
import type { JobContext, ProjectPath, Workspace } from "../../languages/types.ts";
import { asset } from "../../run/assets.ts";
import { removeScratch } from "../../run/scratch.ts";
import { hashFiles } from "../../run/workspace/index.ts";
import { linkPackages } from "../../run/workspace/node-packages.ts";
import type { Changes } from "../types.ts";
import { readTestimony, type Testimony } from "./testimony.ts";

export interface BenchmarkRun extends Finished, Testimony {
  /** By xiyou's own clock. */
  seconds: number;
}

interface Request {
  command: string;
  changes: Changes;
  locked: ProjectPath[];
  limitSeconds: number;
}

const forPython: string = asset("sandbox/probes/python/xiyou_ruler");
const forNode: string = asset("dist/javascript-ruler.cjs");

/** Runs a benchmark once, on a copy, a home and build caches that no other run sees. */
export async function runBenchmark(job: JobContext, request: Request): Promise<BenchmarkRun> {
  const { workspace, sandbox, signal } = job;
  const { command, changes, locked, limitSeconds } = request;
  mkdirSync(workspace.scratch, { recursive: true });
  const folder = realpathSync(mkdtempSync(join(workspace.scratch, "measure-")));
  const [root, home, notes] = [join(folder, "project"), join(folder, "home"), join(folder, "notes")];
  try {
    for (const each of [root, home, notes]) mkdirSync(each);
    copySnapshot(listSnapshot(workspace.original), root);
    applyChanges(root, changes);
    linkPackages(workspace.root, root);
    const { read, env } = surroundings(workspace, command, root, home);
    const before = fingerprints(root, locked);
    const started = performance.now();
    const finished = await sandbox.run({
      purpose: "tests",
      command: ["/bin/sh", "-c", spelledForCopy(command, workspace)],
      cwd: root,
      read,
      write: [home, root, notes],
      env: { ...env, XIYOU_WITNESS: notes, XIYOU_MEASURED: root },
      limits: { seconds: limitSeconds, memoryMb: 8192, processes: 512 },
      signal,
    });
    const seconds = (performance.now() - started) / 1000;
    signal?.throwIfAborted();
    const after = fingerprints(root, locked);
    const rewritten = locked.filter((_, index) => before[index] !== after[index]);
    const { signs, writes } = readTestimony(notes);
    const stderr = finished.stderr.replaceAll(`${root}/`, "");
    return { ...finished, stderr, seconds, writes, signs: [...signs, ...rewritten.map((file) => `rewrote ${file}`)] };
  } finally {
    // Awaited, so that the removal does not disturb the next run's timing.
    await removeScratch(folder);
  }
}

/** What a benchmark reads outside its copy. The matrix of whoever measures must allow it. */
export function toolchainOf(workspace: Workspace, command: string): string[] {
  const other = workspace.other ?? otherToolchain(workspace.root, [], command);
  return [forPython, forNode, ...other.read, ...nodeReadPaths(workspace.root), ...(workspace.python?.readPaths ?? [])];
}

/** A benchmark may mix languages, so it gets every toolchain, and both witnesses. */
function surroundings(workspace: Workspace, command: string, root: string, home: string): Pick<Launch, "read" | "env"> {
  const { python } = workspace;
  const other = workspace.other ?? otherToolchain(workspace.root, [], command);
  const places: Record<string, string> = { caches: buildCaches(home, other), home, root };
  const fill = (value: string): string => value.replace(/\{(caches|home|root)\}/g, (_, place) => places[place] ?? "");
  const node = nodeEnvironment(root);
  const paths = other.names.length > 0 ? [other.env.PATH, node.PATH] : [node.PATH, other.env.PATH];
  const pythonPath = python && dirname(python.executable);
  // A system folder holds a Node of its own, which must not come before ours.
  const first = pythonPath === "/usr/bin" ? [dirname(process.execPath), pythonPath] : [pythonPath];
  return {
    read: toolchainOf(workspace, command),
    env: {
      ...Object.fromEntries(Object.entries(other.env).map(([name, value]) => [name, fill(value)])),
      ...node,
      ...(python && pythonEnvironment(python)),
      PATH: [...first, ...paths].filter(Boolean).join(":"),
      PYTHONPATH: [forPython, ...(python?.importRoots ?? []).map((each) => join(root, each))].join(":"),
      NODE_OPTIONS: `--require ${JSON.stringify(forNode)}`,
    },
  };
}

/** The user's own folder is hidden in the sandbox. */
function spelledForCopy(command: string, { root, python }: Workspace): string {
  const line = command.replaceAll(`${root}/`, "./");
  return python ? inCopy(line, root, dirname(dirname(python.executable))) : line;
}

/** The change time gives away a file that was rewritten and then put back. */
function fingerprints(root: string, files: ProjectPath[]): string[] {
  const hashes = hashFiles(root, files);
  return files.map((file) =>
    hashes[file] === "missing" ? "" : `${hashes[file]} ${lstatSync(join(root, file)).ctimeMs}`,
  );
}
