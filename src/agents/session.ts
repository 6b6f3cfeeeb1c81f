import { setMaxListeners } from "node:events";
import { join, resolve } from "node:path";
import { openSandbox } from "../../sandbox/index.ts";
import { isJavaScript, nodeReadPaths } from "../languages/javascript/toolchain.ts";
import { compileProbes, findPython, probesFolder } from "../languages/python/project/index.ts";
import type { ProjectPath, PythonToolchain, TestFramework, Workspace } from "../languages/types.ts";
import { asset } from "../run/assets.ts";
import type { EventLog } from "../run/events.ts";
import { realPath } from "../run/files.ts";
import type { RunOptions } from "../run/options.ts";
import { makeScratch, removeScratch, scratchPath } from "../run/scratch.ts";
import type { WorkFolder } from "../run/work-folder.ts";
import { snapshot } from "../run/workspace/index.ts";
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
}

type Toolchain = Pick<Workspace, "python" | "testFramework"> & { paths: string[] };

/**
 * Sets the stage for any workflow: the sandbox, the interpreter and a snapshot of the project.
 * However `body` ends, its jobs are stopped and the copies removed.
 */
export async function withSession<T>(request: SessionRequest, body: (master: Agent) => Promise<T>): Promise<T> {
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(request.signal ? [request.signal] : [])]);
  setMaxListeners(0, signal);
  const pending: Stage["pending"] = new Set();
  const folder = scratchPath(request.id, request.root);
  await removeScratch(folder);
  makeScratch(folder);
  try {
    return await body(new Agent({ ...(await setStage(request, folder)), signal, pending }));
  } finally {
    ending.abort();
    while (pending.size > 0) await Promise.allSettled(pending);
    await removeScratch(folder);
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
  const opening = openSandbox({ widening, disabled: options.sandbox === false, hidden: [root] });
  const copying = snapshot(root, original, files);
  // Both must have ended before a failure of either removes the folder.
  await Promise.allSettled([opening, copying]);
  const [sandbox] = await Promise.all([opening, copying]);
  if (sandbox.backend === "none") {
    events.emit({ type: "warning", message: "--no-sandbox: the project's code runs with all of your rights." });
  }
  const { paths, ...toolchain } = files.some(isJavaScript)
    ? nodeToolchain(request)
    : await pythonToolchain(request, sandbox);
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

async function pythonToolchain(
  { root, options, events }: SessionRequest,
  sandbox: Stage["sandbox"],
): Promise<Toolchain> {
  const python = await findPython({ root, python: interpreterAskedFor(options), sandbox });
  python.compiledProbes = await compileProbes(python, sandbox);
  const paths = [python.executable, ...python.readPaths, asset("sandbox", "probes"), probesFolder(python)];
  return { python, testFramework: chooseFramework(options.testFramework, python, events), paths };
}

function nodeToolchain({ root, options: { testFramework }, events }: SessionRequest): Toolchain {
  if (testFramework && testFramework !== "node:test") {
    events.emit({
      type: "warning",
      message: `Tests for JavaScript are written for node:test, not for "${testFramework}".`,
    });
  }
  return { testFramework: "node:test", paths: nodeReadPaths(root) };
}

/** A path leads from where the run began, even when it is resumed elsewhere. Any other name is looked up on PATH. */
function interpreterAskedFor({ python, cwd }: RunOptions): string | undefined {
  return python?.includes("/") ? resolve(cwd, python) : python;
}

function chooseFramework(asked: string | undefined, python: PythonToolchain, events: EventLog): TestFramework {
  const usual = python.hasPytest ? "pytest" : "unittest";
  const name = asked?.trim().toLowerCase() ?? usual;
  if (name === usual || name === "unittest") return name;
  const problem =
    name === "pytest"
      ? `${python.executable} has no pytest`
      : `"${asked}" is not a Python test framework that xiyou knows`;
  events.emit({ type: "warning", message: `${problem}. Using ${usual}.` });
  return usual;
}
