import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { Channel } from "../../probing/channel.ts";
import type { JobContext, PythonToolchain } from "../../types.ts";
import { probesFolder } from "../project/index.ts";
import { pythonOf } from "../project/toolchain.ts";

const LIFETIME_SECONDS = 24 * 60 * 60;
const MAIN = `import gc, sys
gc.disable()
sys.path[0] = sys.argv[1]
from xiyou_probe.server import main
del sys.path[0]
gc.freeze()
gc.enable()
main()`;

/** A probe that has not been told yet which module to load. */
export interface ProbeProcess {
  channel: Channel;
  folder: string;
}

/** Each run has a toolchain object of its own, which all its jobs share. */
const waiting: WeakMap<PythonToolchain, ProbeProcess[]> = new WeakMap();

/** Starts probes ahead of need, so that they boot while Node is busy. Returns a function that ends those left over. */
export function startProbesAhead(context: JobContext, amount: number): () => Promise<void> {
  const started = Array.from({ length: amount }, () => start(context));
  waiting.set(pythonOf(context.workspace), started);
  return async () => void (await Promise.all(started.splice(0).map(({ channel }) => channel.close())));
}

export function takeProbeProcess(context: JobContext): ProbeProcess {
  return waiting.get(pythonOf(context.workspace))?.shift() ?? start(context);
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
