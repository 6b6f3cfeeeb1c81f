import type { Backend, Invocation } from "./backend.ts";
import type { Policy } from "./policy.ts";
import type { Rule } from "./rules.ts";
import { withGuardian } from "./unconfined.ts";

/** macOS's own sandbox, through sandbox-exec. */
export const seatbelt: Backend = {
  name: "seatbelt",
  fix: "Run xiyou outside any other macOS sandbox, since they do not nest, or in a Linux container.",
  confine(policy: Policy): Invocation {
    // Paths travel as parameters, so no character in one can alter the profile.
    const parameters = policy.rules.flatMap((rule, index) => ["-D", `PATH_${index}=${rule.path}`]);
    const profile = [BASE, ...policy.rules.map(clause), policy.network ? NETWORK : ""].join("\n");
    return withGuardian(["/usr/bin/sandbox-exec", "-p", profile, ...parameters, ...policy.command], policy.env);
  },
};

const BASE = `(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem ipc-posix-shm)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))`;

const NETWORK = `(allow system-socket)
(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))`;

// The last clause that matches wins, and rules come parents first.
function clause({ access }: Rule, index: number): string {
  const subpath = `(subpath (param "PATH_${index}"))`;
  if (access === "none") return `(deny file-read-data file-read-xattr file-write* ${subpath})`;
  const writing = access === "write" ? " file-write*" : "";
  return `(allow file-read-data file-read-xattr file-map-executable${writing} ${subpath})`;
}
