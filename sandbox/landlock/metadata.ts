import { chmodSync, closeSync, constants, openSync, readlinkSync, readSync } from "node:fs";
import { constants as os } from "node:os";
import { accessTo, type Rule } from "../rules.ts";
import { AT_FDCWD, errno, O_PATH, syscall } from "./libc.ts";
import type { Syscall } from "./syscalls.ts";

export interface Request {
  name: Syscall | undefined;
  pid: number;
  args: bigint[];
}

export const FILE_CALLS: Syscall[] = ["chmod", "fchmod", "fchmodat", "utimensat", "truncate"];

const AT_SYMLINK_NOFOLLOW = 0x100n;
const PATH_MAX = 4096;
const TWO_TIMESPECS = 32;

/**
 * Makes a change that Landlock cannot judge on the caller's behalf, if the file is writable. Returns an errno, or 0.
 * The file is held open from check to change, so swapping a link in between gains nothing.
 */
export function changeFile({ name, pid, args }: Request, rules: Rule[]): number {
  const byPathAlone = name === "chmod" || name === "truncate";
  const spelledOut = byPathAlone ? [AT_FDCWD, ...args] : name === "fchmod" ? [args[0], 0n, args[1]] : args;
  const [folder = 0n, path = 0n, value = 0n, flags = 0n] = spelledOut;
  const noFollow = name === "utimensat" && flags & AT_SYMLINK_NOFOLLOW ? constants.O_NOFOLLOW : 0;
  let fd: number | undefined;
  try {
    fd = openSync(locate(pid, BigInt.asIntN(32, folder), path), O_PATH | noFollow);
    const held = Buffer.from(`/proc/self/fd/${fd}\0`);
    if (accessTo(readlinkSync(held.subarray(0, -1)), rules) !== "write") return os.errno.EACCES;
    if (name === "truncate") return syscall("truncate", held, value) < 0 ? errno() : 0;
    if (name === "utimensat") {
      const times = value === 0n ? 0 : readMemory(pid, value, TWO_TIMESPECS);
      return syscall("utimensat", AT_FDCWD, held, times, 0) < 0 ? errno() : 0;
    }
    chmodSync(held.subarray(0, -1), Number(value & 0o1777n));
    return 0;
  } catch (error) {
    return -((error as NodeJS.ErrnoException).errno ?? -os.errno.EINVAL);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The path by which this process reaches the file that the caller means. */
function locate(pid: number, folder: bigint, address: bigint): Buffer {
  const base = folder === AT_FDCWD ? `/proc/${pid}/cwd` : `/proc/${pid}/fd/${folder}`;
  if (address === 0n) return Buffer.from(base);
  // Latin-1 carries a name's bytes through unchanged.
  const [path = ""] = readMemory(pid, address, PATH_MAX).toString("latin1").split("\0", 1);
  const absolute = path === "" || path.startsWith("/");
  return Buffer.from(absolute ? path.replace(/^\/proc\/self\//, `/proc/${pid}/`) : `${base}/${path}`, "latin1");
}

function readMemory(pid: number, address: bigint, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const memory = openSync(`/proc/${pid}/mem`, "r");
  try {
    readSync(memory, bytes, 0, length, address);
    return bytes;
  } finally {
    closeSync(memory);
  }
}
