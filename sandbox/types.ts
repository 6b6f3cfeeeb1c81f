import type { Readable, Writable } from "node:stream";

export type BackendName = "bubblewrap" | "landlock" | "seatbelt" | "none";

/** What the user allowed beyond the default: `--env`, `--allow-read` and `--allow-network`. */
export interface Widening {
  env: string[];
  read: string[];
  network: boolean;
}

export interface Limits {
  seconds: number;
  memoryMb: number;
  processes: number;
  /** For `run`: stdout and stderr together. Also bounds the size of a file that the process writes. */
  outputBytes: number;
}

/** The kinds of program that a role's matrix can list under `exec`. */
export type Purpose = "probe" | "tests" | "formatter" | "toolchain" | "command";

/** One process and all that it may touch. System libraries are readable without being listed. */
export interface Launch {
  purpose: Purpose;
  /** An absolute executable, then its arguments. Never a shell string. */
  command: string[];
  cwd: string;
  read: string[];
  /** Also readable. The first one holds HOME and TMPDIR. */
  write: string[];
  /** Added to a minimal environment. Nothing else is inherited. */
  env?: Record<string, string>;
  limits?: Partial<Limits>;
  signal?: AbortSignal;
}

export interface Ending {
  /** Null when a signal ended it. */
  exitCode: number | null;
  /** `signal` covers a crash, an aborted launch and `stop()`. */
  stoppedBy?: "time" | "output" | "memory" | "processes" | "signal";
}

export interface Finished extends Ending {
  stdout: string;
  stderr: string;
}

/** A process that is talked to while it runs. The caller drains both output streams. */
export interface Running {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  ended: Promise<Ending>;
  /** Kills the process and all that it started, and waits for that. */
  stop(): Promise<void>;
}

export interface Sandbox {
  readonly backend: BackendName;
  readonly widening: Widening;
  run(launch: Launch & { stdin?: string }): Promise<Finished>;
  start(launch: Launch): Running;
}
