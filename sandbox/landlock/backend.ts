import { existsSync } from "node:fs";
import { asset } from "../../src/run/assets.ts";
import type { Backend, Invocation } from "../backend.ts";
import type { Policy } from "../policy.ts";

/** What the launcher is told. */
export interface Settings extends Pick<Policy, "command" | "env" | "rules" | "network"> {
  highestAbi: number;
}

/** Landlock for files and seccomp for the rest. A lower `highestAbi` makes it act as on an older kernel. */
export function landlock(highestAbi: number = Number.MAX_SAFE_INTEGER): Backend {
  return {
    name: "landlock",
    fix: "Use Linux 5.13 or later on x64 or arm64, with landlock in the kernel's lsm= list (in Docker, 23 or later).",
    confine({ command, env, rules, network }: Policy): Invocation {
      const launcher = asset("dist", "landlock-launcher.cjs");
      if (!existsSync(launcher)) throw new Error(`${launcher} is missing: run npm run build`);
      return {
        command: [process.execPath, launcher],
        // With one thread in the pool, every asynchronous call runs on the thread that is being confined.
        env: { UV_THREADPOOL_SIZE: "1" },
        settings: JSON.stringify({ command, env, rules, network, highestAbi } satisfies Settings),
        watchesLifeline: true,
        foldsSignals: true,
      };
    },
  };
}
