import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A place in the user's own cache folder. */
export function cachePath(...parts: string[]): string {
  return resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "xiyou", ...parts);
}
