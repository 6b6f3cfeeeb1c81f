import { join } from "node:path";
import type { ModelError } from "../src/agents/models/errors.ts";
import { applyGuardrails, judgeTogether } from "../src/agents/tangseng/accept.ts";
import { archive, publishTests } from "../src/agents/tangseng/deliver.ts";
import type { Batch, BatchResult, Run } from "../src/agents/tangseng/run.ts";
import { ownPath, readNotes, writeNote } from "../src/agents/tools.ts";
import { filesUnder, partialSuffix, sha256 } from "../src/run/files.ts";

const folder: string = "standing";

/**
 * Delivers what was verified before a model failed, after the same last checks as any delivery.
 * It adds no checkpoint, so a resumed run goes on from where the model failed.
 */
export async function deliverSoFar(run: Run, outage: ModelError): Promise<void> {
  const { master, manifest } = run;
  const place = new Map(Object.keys(manifest.hashes).map((file, index) => [file, index]));
  const placeOf = ({ batch }: BatchResult): number => place.get(batch.files[0] ?? "") ?? 0;
  try {
    const notes = await filesUnder(ownPath(master, folder), (name) => name.endsWith(partialSuffix));
    const standing = await readNotes<BatchResult>(master, notes);
    standing.sort((a, b) => placeOf(a) - placeOf(b));
    const together = await judgeTogether(run, standing, async (batch) => unfinished(batch));
    const accepted = { ...together, ...(await applyGuardrails(run, together.results)), outage: outage.message };
    await publishTests(run, accepted.results);
    await archive(run, accepted);
    if (accepted.results.some(({ kept }) => kept))
      outage.message += `\nThe changes verified so far are in ${join(manifest.workDir, "changes.patch")}.`;
  } catch (error) {
    master.stage.signal?.throwIfAborted();
    // The outage is still the cause to report.
    master.stage.events.emit({ type: "warning", message: `The work so far could not be written out: ${error}` });
  }
}

/** Notes where a batch stands. On disk, since a resumed run does not visit the batches that had finished. */
export async function noteStanding({ master, manifest }: Run, result: BatchResult): Promise<void> {
  if (manifest.options.hasModel) await writeNote(master, `${folder}/${sha256(result.batch.files.join("\n"))}`, result);
}

export function unfinished(batch: Batch): BatchResult {
  return { batch, status: "unverified", rulings: [], fault: batch.obstacle ?? "The run stopped before it was done." };
}
