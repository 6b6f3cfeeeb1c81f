import type { Backend, Invocation } from "./backend.ts";
import type { Policy } from "./policy.ts";

/** `--no-sandbox`: files and network are open, while the environment, the limits and the clean-up stay. */
export const unconfined: Backend = {
  name: "none",
  fix: "xiyou needs /bin/sh. On Windows, run it inside WSL 2.",
  confine: (policy: Policy): Invocation => withGuardian(policy.command, policy.env),
};

/** Starts a command beside a shell that kills their process group once the lifeline closes. */
export function withGuardian(command: string[], env: Record<string, string>): Invocation {
  // Forked twice, or a command that waits for all its children would wait for the guardian too.
  const script = '( (read _ <&4; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 4<&-';
  return { command: ["/bin/sh", "-c", script, "sh", ...command], env, watchesLifeline: true };
}
