import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Backend, Invocation } from "./backend.ts";
import { linksOnTheWay, realPaths } from "./paths.ts";
import type { Policy } from "./policy.ts";
import { accessTo, type Rule } from "./rules.ts";

/** Fresh namespaces, with an empty root into which only the listed paths are mounted. */
export const bubblewrap: Backend = {
  name: "bubblewrap",
  fix: "Install bubblewrap (apt install bubblewrap, or dnf install bubblewrap) and allow it user namespaces.",
  confine(policy: Policy): Invocation {
    const { rules } = policy;
    const links = new Map(policy.spelled.flatMap(linksOnTheWay));
    const masks = rules.filter((rule) => rule.access === "none" && accessTo(rule.path, rules) === "none");
    const wholeRoot = rules.filter((rule) => rule.path === "/");
    const options = [
      ["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"],
      policy.network ? ["--share-net"] : [],
      ...wholeRoot.map(mount),
      ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/dev/shm"],
      ...rules.filter((rule) => !wholeRoot.includes(rule)).map(mount),
      ...socketsInView(rules).map((path) => ["--ro-bind", "/dev/null", path]),
      ...[...links].filter(([link]) => accessTo(link, rules) === "none").map(([link, to]) => ["--symlink", to, link]),
      accessTo(policy.cwd, rules) === "none" ? ["--dir", policy.cwd] : [],
      ...[...masks.map((rule) => rule.path), "/proc", "/dev", "/"].map((path) => ["--remount-ro", path]),
      ["--chdir", policy.cwd],
      ...Object.entries(policy.env).map(([name, value]) => ["--setenv", name, value]),
    ].flat();
    if (options.some((option) => option.includes("\0"))) throw new Error("A path or variable holds a NUL character.");
    return {
      command: [findBubblewrap(), "--args", "3", "--", ...policy.command],
      env: {},
      settings: `${options.join("\0")}\0`,
      foldsSignals: true,
    };
  },
};

function mount({ path, access }: Rule): string[] {
  return access === "none" ? ["--tmpfs", path] : [access === "write" ? "--bind" : "--ro-bind", path, path];
}

// A read-only mount does not stop a connection, so the host's sockets in one are covered up.
function socketsInView(rules: Rule[]): string[] {
  const bound = readFileSync("/proc/net/unix", "utf8").match(/(?<=\d )\/.*/g) ?? [];
  return realPaths([...new Set(bound)]).filter((path) => accessTo(path, rules) === "read" && statSync(path).isSocket());
}

function findBubblewrap(): string {
  // npx puts the project's node_modules/.bin on PATH, and a project must not supply its own jailer.
  const found = ["/usr/bin", ...(process.env.PATH ?? "").split(delimiter)]
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => join(folder, "bwrap"))
    .find((path) => existsSync(path));
  if (found === undefined) throw new Error("bwrap is not installed");
  return found;
}
