import { closeSync, constants, fstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { covers, realPaths } from "../paths.ts";
import type { Rule } from "../rules.ts";
import { AT_FDCWD, O_PATH, syscall } from "./libc.ts";

const EXECUTE = 1 << 0;
const WRITE_FILE = 1 << 1;
const READ_FILE = 1 << 2;
const READ_DIR = 1 << 3;
const REMOVE_FILE = 1 << 5;
const MAKE_DEVICE = (1 << 6) | (1 << 11);
const MAKE_FILE = 1 << 8;
const TRUNCATE = 1 << 14;
const FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
const READ = EXECUTE | READ_FILE | READ_DIR;
const SCOPE_SOCKETS_AND_SIGNALS = 3n;

const DEVICES: string[] = ["null", "zero", "full", "random", "urandom"].map((name) => `/dev/${name}`);
// Never /proc whole: it shows every process's command line.
const MACHINE_FACTS: string[] = ["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];
const SHARED_MEMORY = "/dev/shm";

export function landlockAbi(): number {
  const abi = syscall("landlock_create_ruleset", 0, 0, 1);
  if (abi < 1) throw new Error("this kernel has no Landlock, or it is switched off");
  return abi;
}

/** The descriptor of a ruleset that grants what the rules allow. */
export function createRuleset(rules: Rule[], abi: number): number {
  // ABI 2 added moves between folders and ABI 3 truncation. The later rights are left to seccomp.
  const handled = (1 << (12 + Math.min(abi, 3))) - 1;
  const attributes = BigUint64Array.of(BigInt(handled), 0n, abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0n);
  const ruleset = syscall("landlock_create_ruleset", attributes, attributes.byteLength, 0);
  if (ruleset < 0) throw new Error("the kernel refused a Landlock ruleset");

  const grant = (path: string, rights: number): void => {
    const fd = syscall("openat", AT_FDCWD, Buffer.from(`${path}\0`), O_PATH | constants.O_NOFOLLOW);
    // What has gone, or is closed to this user anyway, needs no rule.
    if (fd < 0) return;
    const allowed = rights & handled & (fstatSync(fd).isDirectory() ? ~0 : FILE_RIGHTS);
    const result = syscall("landlock_add_rule", ruleset, 1, BigUint64Array.of(BigInt(allowed), BigInt(fd)), 0);
    closeSync(fd);
    if (result < 0) throw new Error(`Landlock refused a rule for ${path}`);
  };

  const hidden = rules.filter(({ access }) => access === "none").map(({ path }) => path);
  // Landlock can only add rights, so a folder around a hidden one is granted entry by entry.
  const grantAround = (path: string, rights: number): void => {
    if (!hidden.some((root) => root !== path && covers(path, root))) {
      grant(path, rights);
      return;
    }
    const entries = readdirSync(path, { withFileTypes: true }).filter((entry) => !entry.isSymbolicLink());
    // Python imports only from a folder that it can list, though listing extends to the names in the hidden one.
    if (entries.some(({ name }) => /\.(py|dist-info)$/.test(name))) grant(path, READ_DIR);
    for (const entry of entries.map(({ name }) => join(path, name))) {
      if (!hidden.includes(entry)) grantAround(entry, rights);
    }
  };

  for (const { path, access } of rules) {
    if (access !== "none") grantAround(path, access === "write" ? ~MAKE_DEVICE : READ);
  }
  for (const path of realPaths(DEVICES)) grant(path, READ_FILE | WRITE_FILE | TRUNCATE);
  for (const path of realPaths(MACHINE_FACTS)) grant(path, READ_FILE | READ_DIR);
  // multiprocessing keeps its locks here. The folder is the host's, so it cannot be listed.
  for (const path of realPaths([SHARED_MEMORY])) {
    if (rules.some((rule) => covers(path, rule.path))) continue;
    grant(path, READ_FILE | WRITE_FILE | TRUNCATE | MAKE_FILE | REMOVE_FILE);
  }
  return ruleset;
}
