import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { UsageError } from "../../run/errors.ts";

export interface AgentLaunch {
  command: string;
  cwd: string;
  input: string;
  attempt: number;
  timeoutMs: number;
  signal?: AbortSignal;
}

const mostLogCharacters: number = 200_000;

/** Runs the user's own command line in a shell, outside the sandbox, and ends all that it started. */
export async function runAgentCommand(launch: AgentLaunch): Promise<{ log: string; failure?: string }> {
  const { command, cwd, input, attempt, timeoutMs, signal } = launch;
  signal?.throwIfAborted();
  const env = { ...envWithoutRepository(), PWD: cwd, XIYOU_ATTEMPT: String(attempt) };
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

  const timeout = AbortSignal.timeout(timeoutMs);
  for (const each of [timeout, signal]) each?.addEventListener("abort", endGroup);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const [code, killedBy] = (await once(child, "exit")) as [number | null, string | null];
  signal?.removeEventListener("abort", endGroup);
  endGroup();
  // A daemon that left the group may hold the pipes for ever.
  await Promise.race([closed, delay(1000, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  signal?.throwIfAborted();

  if (code === 0) return { log };
  if (timeout.aborted) return { log, failure: `The agent was stopped after ${timeoutMs / 1000} s (--agent-timeout).` };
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

/** In a git hook these point at the user's own repository, which git would then use in place of the copy. */
export function envWithoutRepository(): NodeJS.ProcessEnv {
  const pointsAtRepository = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !pointsAtRepository.test(name)));
}
