import { createRequire } from "node:module";
import { dirname } from "node:path";
import { asset } from "../../../run/assets.ts";

/** isolated-vm's entry and the folders that loading it reads. Undefined where it is not installed, or is turned off. */
export function findIsolatedVm(): { entry: string; read: string[] } | undefined {
  if (process.env.XIYOU_ISOLATE === "0" || Number.parseInt(process.versions.node, 10) < 22) return undefined;
  try {
    const entry = createRequire(asset("package.json")).resolve("isolated-vm");
    return { entry, read: [entry, createRequire(entry).resolve("node-gyp-build")].map(dirname) };
  } catch {
    return undefined;
  }
}
