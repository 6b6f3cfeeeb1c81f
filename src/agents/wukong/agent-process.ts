import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { UsageError } from "../../run/errors.ts";
import { queueVariables } from "../../run/keys.ts";

export interface AgentLaunch {
  command: string;
  cwd: string;
  input: string;
  attempt: number;
  timeoutMs: number;
  /** More variables for it. */
  env?: Record<string, string>;
  /** As `Date.now()` counts. */
  deadline?: number;
  signal?: AbortSignal;
}

export interface AgentEnding {
  log: string;
  failure?: string;
  /** Set if the deadline stopped it. */
  isLate?: boolean;
}

const mostLogCharacters: number = 200_000;

/** Runs the user's own command line in a shell, outside the sandbox, and ends all that it started. */
export async function runAgentCommand(launch: AgentLaunch): Promise<AgentEnding> {
  const { command, cwd, input, attempt, timeoutMs, deadline = Infinity, signal } = launch;
  signal?.throwIfAborted();
  const env = { ...envWithoutRepository(), ...launch.env, PWD: cwd, XIYOU_ATTEMPT: String(attempt) };
  // The watcher ends the group when its pipe from xiyou closes, so that not even `kill -9` leaves the agent running.
  const script = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-';
  const child = spawn("/bin/sh", ["-c", script, "sh", command], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const endGroup = (): void => void child.stdio[3]?.destroy();

  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      log = (log + text).slice(-mostLogCharacters);
    });
  }
  // An agent need not read its card.
  child.stdin.on("error", () => {}).end(input);

  const left = Math.max(0, Math.ceil(deadline - Date.now()));
  const timeout = AbortSignal.timeout(Math.min(timeoutMs, left));
  const stop = (): void => {
    if (child.pid) endDescendants(child.pid);
    endGroup();
  };
  for (const each of [timeout, signal]) each?.addEventListener("abort", stop);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const [code, killedBy] = (await once(child, "exit")) as [number | null, string | null];
  for (const each of [timeout, signal]) each?.removeEventListener("abort", stop);
  const wasStopped = timeout.aborted;
  endGroup();
  // A daemon that left the group may hold the pipes for ever.
  await Promise.race([closed, delay(1000, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  signal?.throwIfAborted();

  if (wasStopped && left < timeoutMs) return { log, failure: "The agent was stopped at the deadline.", isLate: true };
  if (code === 0 && !wasStopped) return { log };
  if (wasStopped) return { log, failure: `The agent was stopped after ${timeoutMs / 1000} s (--agent-timeout).` };
  const lastLine = log.trim().split("\n").at(-1)?.slice(0, 200) ?? "";
  if (attempt === 1 && (code === 126 || code === 127)) {
    throw new UsageError(
      `--agent-command could not be run: ${lastLine}\nIt runs in a copy of the project; try an absolute path.`,
    );
  }
  return {
    log,
    failure: `The agent ${killedBy ? `was ended by ${killedBy}` : `exited with code ${code}`}. ${lastLine}`.trim(),
  };
}

/** Agents often give each command a process group of its own, which the end of theirs would miss. */
function endDescendants(pid: number): void {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
  const pairs = [...(stdout ?? "").matchAll(/(\d+) +(\d+)/g)];
  const family = new Set([pid]);
  for (const parent of family)
    for (const [, own, above] of pairs) if (Number(above) === parent) family.add(Number(own));
  for (const each of family) {
    try {
      process.kill(each, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  }
}

/** In a git hook these point at the user's own repository, which git would then use in place of the copy. Nor does an agent get the queue's password. */
export function envWithoutRepository(): NodeJS.ProcessEnv {
  const pointsAtRepository = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !pointsAtRepository.test(name) && !queueVariables.includes(name)),
  );
}
