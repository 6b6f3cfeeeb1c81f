import { constants } from "node:os";
import { type Syscall, syscallNumber } from "./syscalls.ts";

/** Classic BPF, one instruction a word. A `Decision` returns on every path. */
type Decision = bigint[];

const LOAD = 0x20;
const AND = 0x54;
const JUMP_IF_EQUAL = 0x15;
const JUMP_IF_AT_LEAST = 0x35;
const RETURN = 0x06;

const { EPERM, ENOSYS, ENETUNREACH, EACCES } = constants.errno;
const ALLOW: Decision = [instruction(RETURN, 0x7fff0000)];
const ASK_LAUNCHER: Decision = [instruction(RETURN, 0x7fc00000)];
const REFUSE: Decision = fail(EPERM);
const PRETEND: Decision = fail(0);

const AUDIT_ARCH: Record<string, number> = { x64: 0xc000003e, arm64: 0xc00000b7 };
// Later calls, such as fchmodat2 and setxattrat, reach around these rules, and libraries do without them.
const FIRST_UNKNOWN_SYSCALL = 452;
const INTERNET_FAMILIES: number[] = [2, 10];
const AF_NETLINK = 16;
const SOCK_STREAM = 1;
const SOCK_SEQPACKET = 5;
const SET_FILE_FLAGS: number[] = [0x40086602, 0x401c5820];
const SET_SOCKET_OWNER: number[] = [0x8901, 0x8902];
const SET_FILE_OWNER: number[] = [8, 15];
const O_TRUNC = 0o1000;
const O_ACCMODE = 3;

/** The seccomp program that closes what Landlock leaves open at a given ABI. */
export function seccompFilter(abi: number, network: boolean, arch: string = process.arch): BigUint64Array {
  const cases = decisions(abi, network).flatMap(([names, decision]) =>
    names.flatMap((name) => {
      const number = syscallNumber(name, arch);
      return number === undefined ? [] : [instruction(JUMP_IF_EQUAL, number, 0, decision.length), ...decision];
    }),
  );
  return BigUint64Array.from([
    instruction(LOAD, 4),
    instruction(JUMP_IF_EQUAL, AUDIT_ARCH[arch] ?? 0, 1, 0),
    ...fail(ENOSYS),
    instruction(LOAD, 0),
    instruction(JUMP_IF_AT_LEAST, FIRST_UNKNOWN_SYSCALL, 0, 1),
    ...fail(ENOSYS),
    ...cases,
    ...ALLOW,
  ]);
}

function decisions(abi: number, network: boolean): [Syscall[], Decision][] {
  const signalsAreScoped = abi >= 6;
  const table: [Syscall[], Decision][] = [
    [
      ["socket"],
      network
        ? when(0, [...INTERNET_FAMILIES, AF_NETLINK], ALLOW, REFUSE)
        : when(0, INTERNET_FAMILIES, fail(ENETUNREACH), REFUSE),
    ],
    // One end of a datagram pair can still send to any named socket. Rust starts processes over a packet pair.
    [["socketpair"], when(1, [SOCK_STREAM, SOCK_SEQPACKET], ALLOW, REFUSE, 0xf)],
    [["io_uring_setup"], fail(ENOSYS)],
    [["ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "bpf", "perf_event_open"], REFUSE],
    [["unshare", "setns", "add_key", "request_key", "keyctl", "ioprio_set", "mq_open", "mq_unlink"], REFUSE],
    [["shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl"], REFUSE],
    [["msgget", "msgsnd", "msgrcv", "msgctl"], REFUSE],
    [["setpriority"], when(0, [0], when(1, [0], ALLOW, REFUSE), REFUSE)],
    [
      ["prlimit64", "sched_setaffinity", "sched_setattr", "sched_setparam", "sched_setscheduler"],
      when(0, [0], ALLOW, ASK_LAUNCHER),
    ],
    // Landlock does not cover a file's metadata, and refusing these outright breaks shutil.copy.
    [["chmod", "fchmod", "fchmodat", "utimensat"], ASK_LAUNCHER],
    [["chown", "fchown", "lchown", "fchownat", "utime", "utimes", "futimesat"], PRETEND],
    [["setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"], PRETEND],
    [["ioctl"], when(1, [...SET_FILE_FLAGS, ...(signalsAreScoped ? [] : SET_SOCKET_OWNER)], REFUSE, ALLOW)],
  ];
  if (!signalsAreScoped) {
    table.push(
      [["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"], ASK_LAUNCHER],
      [["pidfd_send_signal"], fail(ENOSYS)],
      [["fcntl"], when(1, SET_FILE_OWNER, REFUSE, ALLOW)],
    );
  }
  if (abi < 3) {
    // O_TRUNC empties a file even when it is not opened for writing.
    const open = (flags: number): Decision =>
      when(flags, [O_TRUNC, O_TRUNC | O_ACCMODE], fail(EACCES), ALLOW, O_TRUNC | O_ACCMODE);
    table.push([["truncate"], ASK_LAUNCHER], [["open"], open(1)], [["openat"], open(2)], [["openat2"], fail(ENOSYS)]);
  }
  return table;
}

/** Branches on the low 32 bits of an argument, which is all that the kernel reads of an `int`. */
function when(argument: number, values: number[], then: Decision, otherwise: Decision, mask: number = ~0): Decision {
  const tests = values.map((value, index) =>
    instruction(JUMP_IF_EQUAL, value, values.length - 1 - index + otherwise.length, 0),
  );
  return [instruction(LOAD, 16 + 8 * argument), instruction(AND, mask), ...tests, ...otherwise, ...then];
}

function fail(errno: number): Decision {
  return [instruction(RETURN, 0x00050000 | errno)];
}

function instruction(code: number, operand: number, ifTrue: number = 0, ifFalse: number = 0): bigint {
  return BigInt(code) | (BigInt(ifTrue) << 16n) | (BigInt(ifFalse) << 24n) | (BigInt(operand >>> 0) << 32n);
}
