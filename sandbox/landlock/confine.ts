import { promisify } from "node:util";
import type { Settings } from "./backend.ts";
import { seccompFilter } from "./filter.ts";
import { addressOf, libc, syscallOnPool } from "./libc.ts";
import { createRuleset, landlockAbi } from "./ruleset.ts";

const PR_SET_NO_NEW_PRIVS = 38;
const CAPABILITY_VERSION_3 = 0x20080522;
const SECCOMP_SET_MODE_FILTER = 1;
const SECCOMP_NEW_LISTENER = 8;
const SPAWN_OWN_GROUP = 2;
const SPAWN_DEFAULT_SIGNALS = 4;
const SPAWN_EMPTY_MASK = 8;

// The kernel is handed bare addresses, so these must outlive the calls.
const pinned: ArrayBufferView[] = [];

/**
 * Landlock, seccomp and capabilities all belong to a thread. This confines the pool's one thread, starts the
 * command from it and ends it, which leaves the main thread free and out of the command's reach.
 */
export async function spawnConfined(settings: Settings): Promise<{ pid: number; listener: number }> {
  const abi = Math.min(landlockAbi(), settings.highestAbi);
  const ruleset = createRuleset(settings.rules, abi);
  const filter = pin(seccompFilter(abi, settings.network));
  const program = pin(BigUint64Array.of(BigInt(filter.length), addressOf(filter)));

  await syscallOnPool("prctl", PR_SET_NO_NEW_PRIVS, 1);
  await syscallOnPool("capset", pin(Uint32Array.of(CAPABILITY_VERSION_3, 0)), pin(new Uint32Array(6)));
  await syscallOnPool("landlock_restrict_self", ruleset);
  const listener = await syscallOnPool("seccomp", SECCOMP_SET_MODE_FILTER, SECCOMP_NEW_LISTENER, program);

  const pid = pin(new Int32Array(1));
  const argv = [...settings.command, null];
  const envp = [...Object.entries(settings.env).map(([name, value]) => `${name}=${value}`), null];
  const spawned = promisify(libc.spawn.async)(pid, argv[0], null, spawnAttributes(), argv, envp);
  void syscallOnPool("exit", 0);
  const failure = await spawned;
  if (failure !== 0 || !pid[0]) throw new Error(`cannot start ${argv[0]} (errno ${failure})`);
  return { pid: pid[0], listener };
}

// Node ignores SIGPIPE and SIGXFSZ, and a child would inherit that.
function spawnAttributes(): Uint8Array {
  const attributes = pin(new Uint8Array(1024));
  libc.initSpawn(attributes);
  libc.setDefaultSignals(attributes, new Uint8Array(128).fill(0xff));
  libc.setSpawnFlags(attributes, SPAWN_OWN_GROUP | SPAWN_DEFAULT_SIGNALS | SPAWN_EMPTY_MASK);
  return attributes;
}

function pin<T extends ArrayBufferView>(bytes: T): T {
  pinned.push(bytes);
  return bytes;
}
