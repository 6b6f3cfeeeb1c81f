import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Channel, LIFETIME_SECONDS } from "../../probing/channel.ts";
import type { JobContext, PythonToolchain } from "../../types.ts";
import { probesFolder } from "../project/index.ts";
import { pythonOf } from "../project/toolchain.ts";
import type { Opened } from "./answers.ts";

const MAIN = `import gc, sys
gc.disable()
sys.path[0] = sys.argv[1]
from xiyou_probe.server import main
del sys.path[0]
gc.freeze()
gc.enable()
main()`;

export interface ProbeProcess {
  channel: Channel;
  folder: string;
  /** What it was told to load, and what it answered. Only its forks run scenarios, so it stays as the import left it. */
  loaded?: { request: string; answer: Promise<Opened> };
}

/** Each run has a toolchain object of its own, which all its jobs share. */
const waiting: WeakMap<PythonToolchain, ProbeProcess[]> = new WeakMap();

/** Starts probes ahead of need, so that they boot while Node is busy. Returns a function that ends those left over. */
export function startProbesAhead(context: JobContext, amount: number): () => Promise<void> {
  const started = Array.from({ length: amount }, () => start(context));
  waiting.set(pythonOf(context.workspace), started);
  return async () => void (await Promise.all(started.splice(0).map(({ channel }) => channel.close())));
}

/** One that has loaded just this, else one that has loaded nothing. */
export function takeProbeProcess(context: JobContext, request: string): ProbeProcess {
  const idle = waiting.get(pythonOf(context.workspace)) ?? [];
  const found = idle.find(({ loaded }) => loaded?.request === request) ?? idle.find(({ loaded }) => !loaded);
  if (found) idle.splice(idle.indexOf(found), 1);
  return found ?? start(context);
}

/** Keeps one probe for the next search of its module, in a run that will end it otherwise. */
export function keepProbeProcess({ workspace }: JobContext, process: ProbeProcess): boolean {
  const idle = waiting.get(pythonOf(workspace));
  if (!idle || idle.some(({ loaded }) => loaded)) return false;
  idle.push(process);
  return true;
}

function start({ workspace, sandbox, signal }: JobContext): ProbeProcess {
  const { original, scratch } = workspace;
  const python = pythonOf(workspace);
  const probes = probesFolder(python);
  const folder = mkdtempSync(join(scratch, "probe-"));
  // Files in memory are many times quicker, but only bubblewrap gives a process such a folder of its own.
  const inMemory: Record<string, string> = sandbox.backend === "bubblewrap" ? { TMPDIR: "/dev/shm" } : {};
  const running = sandbox.start({
    purpose: "probe",
    command: [python.executable, "-B", "-c", MAIN, probes],
    cwd: folder,
    read: [original, probes, ...python.readPaths],
    write: [folder],
    env: { ...python.env, PYTHONHASHSEED: "0", PYTHONUTF8: "1", OPENBLAS_NUM_THREADS: "1", ...inMemory },
    limits: { seconds: LIFETIME_SECONDS },
    ...(signal && { signal }),
  });
  return { channel: new Channel(running), folder };
}
