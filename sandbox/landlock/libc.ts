import { promisify } from "node:util";
import koffi from "koffi";
import { type Syscall, syscallNumber } from "./syscalls.ts";

type Argument = number | bigint | ArrayBufferView;
type Native = ReturnType<typeof library.func>;

export const AT_FDCWD = -100n;
export const O_PATH = 0o10000000;

// What is already loaded into this process, be it glibc or musl.
const library: ReturnType<typeof koffi.load> = koffi.load(null as unknown as string);
const rawSyscall: Native = library.func("long syscall(long, long, long, long, long, long, long)");

export const libc: Record<
  "exit" | "poll" | "waitpid" | "spawn" | "initSpawn" | "setSpawnFlags" | "setDefaultSignals",
  Native
> = {
  exit: library.func("void _exit(int)"),
  poll: library.func("int poll(void *, unsigned long, int)"),
  waitpid: library.func("int waitpid(int, void *, int)"),
  spawn: library.func("int posix_spawn(void *, const char *, void *, void *, const char **, const char **)"),
  initSpawn: library.func("int posix_spawnattr_init(void *)"),
  setSpawnFlags: library.func("int posix_spawnattr_setflags(void *, short)"),
  setDefaultSignals: library.func("int posix_spawnattr_setsigdefault(void *, void *)"),
};

export const errno = (): number => koffi.errno();

/** The address of a buffer's bytes. The caller keeps the buffer alive while the address is in use. */
export const addressOf = (bytes: ArrayBufferView): bigint => koffi.address(bytes);

export function syscall(name: Syscall, ...args: Argument[]): number {
  return Number(rawSyscall(...registers(name, args)));
}

/** Makes the call on the thread pool, and throws if it fails. */
export async function syscallOnPool(name: Syscall, ...args: Argument[]): Promise<number> {
  const result = Number(await promisify(rawSyscall.async)(...registers(name, args)));
  if (result < 0) throw new Error(`the kernel refused ${name}(${args.filter(Number.isInteger).join(", ")})`);
  return result;
}

function registers(name: Syscall, args: Argument[]): unknown[] {
  const values = args.map((arg) => (typeof arg === "object" ? addressOf(arg) : arg));
  return [syscallNumber(name), ...values, 0, 0, 0, 0, 0, 0].slice(0, 7);
}
