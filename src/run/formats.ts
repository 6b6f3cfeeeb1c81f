import { join } from "node:path";
import { NewerFormat } from "./errors.ts";
import { readIfPresent } from "./files.ts";
import { agreementPath, ledgerPath, manifestPath, resultPath } from "./runs.ts";

/** Call it before anything else is made of a stored file. One that states no version is of the first. */
export function refuseNewer(name: string, version: unknown, known: number = 1): void {
  if (Number(version) > known) {
    throw new NewerFormat(
      `${name} has version ${version}, from a newer xiyou. This one reads version ${known}: upgrade to use it.`,
    );
  }
}

/** The same for all that a work folder holds. The manifest's version is also that of the checkpoints and the notes. */
export function refuseNewerRun(workDir: string): void {
  for (const path of [manifestPath(workDir), resultPath(workDir), agreementPath(workDir), ledgerPath(workDir)])
    refuseNewer(path, versionIn(path, "formatVersion"));
  const events = join(workDir, "events.jsonl");
  for (const [, version] of readIfPresent(events).matchAll(/"formatVersion":(\d+)[,}]/g)) refuseNewer(events, version);
}

/** Undefined for a file that is missing or damaged, which is for its own reader to report. */
export function versionIn(path: string, key: string): unknown {
  try {
    return JSON.parse(readIfPresent(path))[key];
  } catch {
    return undefined;
  }
}
