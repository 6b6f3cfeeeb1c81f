import { existsSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../../run/assets.ts";
import { packageFolders } from "../../../run/workspace/node-packages.ts";
import { originOf } from "../../../run/workspace/origin.ts";
import { findIsolatedVm } from "./isolated-vm.ts";

/** What the sandbox must let Node read: itself, xiyou's probe and isolated-vm, and the project's packages. */
export function nodeReadPaths(root: string): string[] {
  const packages = new Set([root, originOf(root)].flatMap(packageFolders));
  return [...nodeItself(), asset("dist"), ...(findIsolatedVm()?.read ?? []), ...packages].filter((path) =>
    existsSync(path),
  );
}

/** Never its whole prefix, which may be a home folder. A build such as conda's keeps its libraries beside it. */
export function nodeItself(): string[] {
  const isShared = Object.entries(process.config.variables).some(
    ([name, on]) => name.startsWith("node_shared") && on === true,
  );
  const parts = ["bin/npm", "bin/npx", "lib/node_modules/npm", ...(isShared ? ["lib", "ssl/openssl.cnf"] : [])];
  return [process.execPath, ...parts.map((part) => join(process.execPath, "../..", part))];
}
