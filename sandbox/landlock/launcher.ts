// Starts one command under Landlock and seccomp, then stays outside as its keeper: it answers the calls that the
// filter cannot judge alone, and kills all that the command started once it ends or the lifeline closes.
import { readFileSync, writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { kill, ProcessTree } from "../process-tree.ts";
import { answerRequest } from "./answers.ts";
import type { Settings } from "./backend.ts";
import { spawnConfined } from "./confine.ts";
import { libc, syscall } from "./libc.ts";

const SETTINGS_FD = 3;
const LIFELINE_FD = 4;
const PR_SET_CHILD_SUBREAPER = 36;
const F_SETFD = 2;
const POLLIN = 1;
const WNOHANG = 1;
const REAP_INTERVAL_MS = 25;

// A plain exit would wait for the pool's thread, which is gone by now.
launch().then(libc.exit, (error: Error) => {
  writeSync(2, `${error.message}\n`);
  libc.exit(126);
});

async function launch(): Promise<number> {
  const settings = JSON.parse(readFileSync(SETTINGS_FD, "utf8")) as Settings;
  // Orphans come to this process instead of init, so that setsid hides nobody.
  if (syscall("prctl", PR_SET_CHILD_SUBREAPER, 1) < 0) throw new Error("the kernel refused a subreaper");
  for (let fd = 0; fd <= LIFELINE_FD; fd++) syscall("fcntl", fd, F_SETFD, fd < SETTINGS_FD ? 0 : 1);
  const { pid, listener } = await spawnConfined(settings);
  try {
    return keep(pid, listener, settings);
  } finally {
    kill(-pid);
    await sweep();
  }
}

function keep(pid: number, listener: number, { rules }: Settings): number {
  const watched = [LIFELINE_FD, listener, syscall("pidfd_open", pid, 0)];
  const status = new Int32Array(1);
  for (;;) {
    const polled = Int32Array.from(watched.flatMap((fd) => [fd, POLLIN]));
    libc.poll(polled, watched.length, REAP_INTERVAL_MS);
    const events = (index: number): number => (polled[2 * index + 1] ?? 0) >> 16;
    if (events(0)) return 128 + 9;
    if (events(1) & POLLIN) answerRequest(listener, rules);
    for (let reaped = 1; reaped > 0; ) {
      reaped = libc.waitpid(-1, status, WNOHANG);
      const [word = 0] = status;
      if (reaped === pid) return word & 0x7f ? 128 + (word & 0x7f) : word >> 8;
    }
  }
}

async function sweep(): Promise<void> {
  const tree = new ProcessTree(process.pid);
  for (;;) {
    const reaped = libc.waitpid(-1, null, WNOHANG);
    if (reaped < 0) return;
    if (reaped > 0) continue;
    // By group too: that takes effect at once, so forking cannot outrun it.
    for (const pid of tree.descendants()) [-pid, pid].forEach(kill);
    await sleep(1);
  }
}
