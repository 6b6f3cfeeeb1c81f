import { type ChildProcess, fork } from "node:child_process";
import { asset } from "../../run/assets.ts";
import type { Listener } from "../../run/events.ts";
import type { Ending } from "../types.ts";
import type { FromRunner, Job, ToRunner } from "./types.ts";

/** How long a run gets to stop in good order. */
export const graceMs: number = 3000;

/**
 * The process in which a worker's tasks run, one after another. However busy or broken a run is,
 * the worker can still renew its lease, and stop it.
 */
export class Runner {
  private child: ChildProcess | undefined;

  run(job: Job, signal: AbortSignal, onEvent: Listener): Promise<Ending> {
    const child = this.child?.connected ? this.child : this.start();
    // A failure to send shows as the child's exit.
    const send = (message: ToRunner): boolean => child.send(message, () => {});
    return new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      const stop = (): void => {
        send({ stop: true });
        timer = setTimeout(() => child.kill("SIGKILL"), graceMs);
      };
      const end = (ending: Ending): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", stop);
        child.off("message", hear).off("exit", died).off("error", died);
        resolve(ending);
      };
      const hear = (message: FromRunner): void => ("event" in message ? onEvent(message.event) : end(message.ending));
      const died = (code: unknown, killedBy?: string): void => {
        this.child = undefined;
        killGroup(child);
        end({ outcome: "retry", reason: `The run's process died (${killedBy ?? code}).` });
      };
      child.on("message", hear).on("exit", died).on("error", died);
      send({ job });
      if (signal.aborted) stop();
      else signal.addEventListener("abort", stop);
    });
  }

  /** After a run: whether it ended without clearing up. */
  get hasDied(): boolean {
    return !this.child;
  }

  close(): void {
    if (this.child?.connected) this.child.disconnect();
    this.child = undefined;
  }

  private start(): ChildProcess {
    // In a group of its own, so that a Ctrl-C reaches the worker alone.
    this.child = fork(asset("dist", "cli.js"), ["task-runner"], {
      detached: true,
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    return this.child;
  }
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // It left no process behind.
  }
}
