import type { Backend } from "./backend.ts";
import { policyFor } from "./policy.ts";
import { collect, supervise } from "./supervise.ts";
import type { Finished, Launch, Running, Sandbox, Widening } from "./types.ts";

/** A sandbox on one back end, not yet shown to hold. */
export function createSandbox(backend: Backend, widening: Widening, hidden: string[]): Sandbox {
  return {
    backend: backend.name,
    widening,
    start(launch: Launch): Running {
      const policy = policyFor(launch, widening, hidden);
      return supervise(backend.confine(policy), policy, launch.signal);
    },
    async run(launch: Launch & { stdin?: string }): Promise<Finished> {
      const policy = policyFor(launch, widening, hidden);
      const running = supervise(backend.confine(policy), policy, launch.signal);
      return collect(running, launch.stdin, policy.limits.outputBytes);
    },
  };
}
