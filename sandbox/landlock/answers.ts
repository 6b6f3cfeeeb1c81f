import { constants } from "node:os";
import { ProcessTree, tiesOf } from "../process-tree.ts";
import type { Rule } from "../rules.ts";
import { syscall } from "./libc.ts";
import { changeFile, FILE_CALLS, type Request } from "./metadata.ts";
import { syscallName } from "./syscalls.ts";

const RECEIVE = 0xc0502100;
const SEND = 0xc0182101;
const LET_IT_RUN = 1n << 32n;
const { EPERM, ESRCH } = constants.errno;

/** Answers one call that the filter passed on: a change to a file's metadata, or something aimed at a process. */
export function answerRequest(listener: number, rules: Rule[]): void {
  const words = new BigInt64Array(10);
  // This fails when the caller was killed meanwhile.
  if (syscall("ioctl", listener, RECEIVE, words) < 0) return;
  const [id = 0n, caller = 0n, number = 0n, , ...args] = words;
  const request: Request = { name: syscallName(toInt(number)), pid: toInt(caller), args };
  const aboutFile = FILE_CALLS.some((name) => name === request.name);
  const errno = aboutFile ? changeFile(request, rules) : judgeTarget(request);
  const answer = aboutFile || errno !== 0 ? BigInt(-errno >>> 0) : LET_IT_RUN;
  syscall("ioctl", listener, SEND, BigInt64Array.of(id, 0n, answer));
}

/** Zero when the first argument names a process or a group inside the sandbox. */
function judgeTarget({ name, pid, args: [first = 0n] }: Request): number {
  const target = toInt(first);
  if (target > 0) return tiesOf(target) === undefined ? ESRCH : isDescendant(target) ? 0 : EPERM;
  const group = target === 0 ? tiesOf(pid)?.group : -target;
  if (name !== "kill" || target === -1 || group === undefined || group === process.pid) return EPERM;
  // A group lies within one session, so one member inside means that all are.
  const members = isDescendant(group) ? [group] : new ProcessTree(process.pid).descendants();
  return members.some((member) => member === group || tiesOf(member)?.group === group) ? 0 : ESRCH;
}

function isDescendant(pid: number): boolean {
  const parent = tiesOf(pid)?.parent;
  return parent === process.pid || (!!parent && isDescendant(parent));
}

function toInt(word: bigint): number {
  return Number(BigInt.asIntN(32, word));
}
