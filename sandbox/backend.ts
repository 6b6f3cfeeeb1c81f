import type { Policy } from "./policy.ts";
import type { BackendName } from "./types.ts";

/** One way to confine a process. Limits on time and output, and clean-up, are the same for all. */
export interface Backend {
  name: BackendName;
  /** What to do when it does not hold on this machine. */
  fix: string;
  confine(policy: Policy): Invocation;
}

/** The process that xiyou itself starts. */
export interface Invocation {
  command: string[];
  env: Record<string, string>;
  /** Sent on descriptor 3, where other users cannot read it as they can a command line. */
  settings?: string;
  /** It watches descriptor 4, which closes when xiyou dies or wants it stopped, and then kills all that it started. */
  watchesLifeline?: boolean;
  /** It reports a death by signal N as exit code 128 + N. */
  foldsSignals?: boolean;
}
