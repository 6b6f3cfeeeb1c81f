import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GateRecord } from "../gate/types.ts";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import type { Call } from "./types.ts";

/** Compares a file with the last commit. The gate does the work, as the edit may rest on edits to other files. */
export async function verifyEdit(given: string, { options, hooks, locate }: Call): Promise<GateRecord> {
  const path = realPath(locate(given));
  if (!existsSync(path)) throw new UsageError(`${given} does not exist. Check that it leads from ${options.cwd}.`);
  const { gate } = await import("../../graphs/start-gate.ts");
  const record = await gate({ ...options, base: "HEAD", paths: [path] }, hooks);
  const own = record.gate.files.filter((file) => pathWithin(path, join(record.root, file.path)) !== undefined);
  // With nothing to compare the gate passes, which would read as "the edit is safe".
  if (own.some(({ status }) => ["same", "differs", "unverified", "accepted"].includes(status))) return record;
  throw new UsageError(
    own.length === 0
      ? `${given} has not changed since the last commit. To check a committed edit, call gate with the base HEAD~1.`
      : `Nothing was compared, as ${given} is new, a test or not source. Call gate to check the whole change.`,
  );
}
