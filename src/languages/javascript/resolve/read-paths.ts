import { existsSync } from "node:fs";
import { asset } from "../../../run/assets.ts";
import { packageFolders } from "../../../run/workspace/node-packages.ts";

/** What the sandbox must let Node read: itself, xiyou's probe, and the project's packages. */
export function nodeReadPaths(root: string): string[] {
  return [process.execPath, asset("dist"), ...packageFolders(root)].filter((path) => existsSync(path));
}
