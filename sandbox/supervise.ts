import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import type { Invocation } from "./backend.ts";
import type { Policy } from "./policy.ts";
import { allProcesses, kill } from "./process-tree.ts";
import type { Ending, Finished, Running } from "./types.ts";
import { watchTree } from "./watchdog.ts";

type Reason = NonNullable<Ending["stoppedBy"]>;

interface Supervised extends Running {
  halt(reason: Reason): void;
}

const GRACE_MS = 2000;
const LONGEST_TIMER_MS: number = 2 ** 31 - 1;

/** Starts a confined process and ends it, with all that it started, at a limit or on request. */
export function supervise(invocation: Invocation, policy: Policy, signal?: AbortSignal): Supervised {
  const [file = "", ...args] = invocation.command;
  const { settings, watchesLifeline } = invocation;
  const elders = allProcesses();
  const child = spawn(file, args, {
    cwd: policy.cwd,
    env: invocation.env,
    // A session of its own has no terminal to type into, and is one group to kill.
    detached: true,
    stdio: ["pipe", "pipe", "pipe", settings ? "pipe" : "ignore", watchesLifeline ? "pipe" : "ignore"],
  }) as ChildProcessWithoutNullStreams;
  const { pid, stdin, stdout, stderr } = child;
  const [, , , settingsPipe, lifeline] = child.stdio as (Writable | null)[];
  // A process may exit without reading its input; its ending tells the story.
  for (const pipe of [stdin, settingsPipe, lifeline]) pipe?.on("error", () => {});
  settingsPipe?.end(settings);

  let stoppedBy: Reason | undefined;
  let exited = false;
  let grace: NodeJS.Timeout | undefined;
  const killGroup = (): void => void (pid && kill(-pid));
  const halt = (reason: Reason): void => {
    if (exited || stoppedBy) return;
    stoppedBy = reason;
    lifeline?.destroy();
    if (lifeline) grace = setTimeout(killGroup, GRACE_MS);
    else killGroup();
  };
  const abort = (): void => halt("signal");
  const deadline = setTimeout(halt, Math.min(policy.limits.seconds * 1000, LONGEST_TIMER_MS), "time");
  const endWatch = pid ? watchTree(pid, elders, policy.limits, halt) : undefined;
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();

  const cleanUp = (): void => {
    exited = true;
    clearTimeout(deadline);
    clearTimeout(grace);
    signal?.removeEventListener("abort", abort);
    killGroup();
    endWatch?.();
    lifeline?.destroy();
  };
  const ended = new Promise<Ending>((resolve, reject) => {
    child.once("error", (error) => {
      cleanUp();
      reject(error);
    });
    child.once("exit", (code) => {
      cleanUp();
      const signalled = code === null || (invocation.foldsSignals && code > 128 && code < 160);
      const ending: Ending =
        stoppedBy || signalled ? { exitCode: null, stoppedBy: stoppedBy ?? "signal" } : { exitCode: code };
      // The pipes close when the last descendant is dead. Without a sandbox, one may have got away with them.
      const patience = setTimeout(() => setImmediate(resolve, ending), GRACE_MS);
      child.once("close", () => {
        clearTimeout(patience);
        resolve(ending);
      });
    });
  });
  const stop = async (): Promise<void> => {
    abort();
    await ended;
  };
  return { stdin, stdout, stderr, ended, stop, halt };
}

/** Feeds a process its input and gathers its output, up to the limit. */
export async function collect(running: Supervised, input: string | undefined, outputBytes: number): Promise<Finished> {
  let room = outputBytes;
  const gather = (stream: Readable): Buffer[] => {
    const chunks: Buffer[] = [];
    stream.on("data", (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      room -= chunk.length;
      if (room < 0) running.halt("output");
    });
    return chunks;
  };
  const [stdout, stderr] = [gather(running.stdout), gather(running.stderr)];
  running.stdin.end(input);
  const ending = await running.ended;
  running.stdout.destroy();
  running.stderr.destroy();
  return {
    ...ending,
    // Cut output never passes for a clean exit, even if the process finished before it could be stopped.
    ...(room < 0 && { exitCode: null, stoppedBy: "output" }),
    stdout: Buffer.concat(stdout).toString(),
    stderr: Buffer.concat(stderr).toString(),
  };
}
