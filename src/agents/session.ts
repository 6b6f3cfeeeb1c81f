import { setMaxListeners } from "node:events";
import { dirname, join, resolve } from "node:path";
import { openSandbox } from "../../sandbox/index.ts";
import { type Adapter, byAdapter, type Toolchain } from "../languages/adapter.ts";
import type { ProjectPath, Workspace } from "../languages/types.ts";
import type { EventLog } from "../run/events.ts";
import { realPath } from "../run/files.ts";
import type { RunOptions } from "../run/options.ts";
import { makeScratch, removeScratch, scratchPath, sweepScratch } from "../run/scratch.ts";
import type { WorkFolder } from "../run/work-folder.ts";
import { snapshot } from "../run/workspace/index.ts";
import { originOf } from "../run/workspace/origin.ts";
import { Agent, type Stage } from "./agent.ts";

export interface SessionRequest {
  id: string;
  root: string;
  /** The files that the run is about. */
  files: ProjectPath[];
  options: RunOptions;
  /** The caller claims or opens it, and closes it. */
  work: WorkFolder;
  events: EventLog;
  signal?: AbortSignal;
  /** Turns the copy of the project into another version of it, which holds `files`. */
  restore?(copy: string): void;
}

type Toolchains = Pick<Workspace, "testFrameworks"> & Omit<Toolchain, "testFramework">;

/**
 * Sets the stage for any workflow: the sandbox, the toolchains and a snapshot of the project.
 * However `body` ends, its jobs are stopped and the copies removed.
 */
export async function withSession<T>(request: SessionRequest, body: (master: Agent) => Promise<T>): Promise<T> {
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(request.signal ? [request.signal] : [])]);
  setMaxListeners(0, signal);
  const pending: Stage["pending"] = new Set();
  const folder = scratchPath(request.id, request.root);
  await removeScratch(folder);
  const sweeping = sweepScratch(dirname(folder));
  try {
    makeScratch(folder);
    return await body(new Agent({ ...(await setStage(request, folder)), signal, pending }));
  } finally {
    ending.abort();
    while (pending.size > 0) await Promise.allSettled(pending);
    await Promise.all([removeScratch(folder), sweeping]);
  }
}

async function setStage(request: SessionRequest, folder: string): Promise<Omit<Stage, "pending">> {
  const { root, files, options, work, events } = request;
  const [original, scratch] = [join(folder, "original"), join(folder, "scratch")];
  const widening = {
    env: options.env ?? [],
    read: (options.allowRead ?? []).map((path) => resolve(options.cwd, path)),
    network: options.allowNetwork ?? false,
  };
  const opening = openSandbox({
    widening,
    disabled: options.sandbox === false,
    hidden: [...new Set([root, originOf(root)])],
  });
  const copying = snapshot(root, original, request.restore ? [] : files).then(() => request.restore?.(original));
  // Both must have ended before a failure of either removes the folder.
  await Promise.allSettled([opening, copying]);
  const [sandbox] = await Promise.all([opening, copying]);
  if (sandbox.backend === "none") {
    events.emit({ type: "warning", message: "--no-sandbox: the project's code runs with all of your rights." });
  }
  const { paths, ...toolchain } = await setUpLanguages(request, sandbox);
  return {
    workspace: { root, original, scratch, ...toolchain },
    sandbox,
    work,
    events,
    places: {
      original: [original],
      scope: [],
      scratch: [scratch],
      work: [work.path],
      state: [work.state],
      toolchain: paths.map(realPath),
    },
  };
}

/** Each language of the run adds its part to the workspace. */
async function setUpLanguages(
  { root, files, options, events }: SessionRequest,
  sandbox: Stage["sandbox"],
): Promise<Toolchains> {
  const groups = byAdapter(files);
  const asked = options.testFramework;
  const knows = ({ testFrameworks }: Adapter): boolean =>
    testFrameworks.some((name) => name === asked?.trim().toLowerCase());
  const warn = (message: string): void => events.emit({ type: "warning", message });
  const whole: Toolchains = { testFrameworks: {}, paths: [] };
  for (const [adapter, own] of groups) {
    // `--test-framework jest` says nothing about the Python files beside the JavaScript.
    const isForAnother = !knows(adapter) && groups.some(([other]) => knows(other));
    const { paths, testFramework, ...part } = await adapter.setUp({
      root,
      files: own,
      options: { ...options, testFramework: isForAnother ? undefined : asked },
      sandbox,
      warn,
    });
    Object.assign(whole, part);
    whole.paths.push(...paths);
    whole.testFrameworks[adapter.name] = testFramework;
  }
  return whole;
}
