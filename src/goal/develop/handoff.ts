import { shaseng } from "../../agents/shaseng/index.ts";
import { readNote, readNotes, writeNote } from "../../agents/tools.ts";
import { editableFiles } from "../../agents/wukong/goal/bounds.ts";
import { versionOf } from "../../agents/wukong/goal/changes.ts";
import { inSeconds } from "../../run/duration.ts";
import { mindOf } from "../../run/options.ts";
import { count } from "../../run/words.ts";
import { rerunCommand } from "../acceptance/index.ts";
import { saveOutput } from "../attempt.ts";
import type { Clock } from "../clock.ts";
import type { TestRun } from "../types.ts";
import { codeIn, openTests, passingIds, type Terms, termsOf } from "./terms.ts";
import type { DevelopRun, DevelopState } from "./types.ts";

/** Sha Seng hands over the best verified version, with the same tests at baseline and at the end. */
export async function handOver(run: DevelopRun, state: DevelopState, clock: Clock): Promise<{ record: string }> {
  const { master, manifest } = run;
  const { workspace, events } = master.stage;
  const { best, history, review, ending } = state;
  if (!ending) throw new Error("The loop has not ended.");
  const { status, because } = ending;
  const terms = await termsOf(run, review);
  const { agreement, acceptance, baseline } = terms;
  const final = await readNote(master, best.tests);
  const { guardrails = [], notes = [] } = best.checks ? await readNote(master, best.checks) : {};
  const summary = summaryOf(ending, terms, final, history.length);
  const isUnchanged = status === "unchanged";
  const withheld = isUnchanged && review.testChanges.length > 0;
  if (withheld) {
    await master.call(shaseng.keepAttempt, { files: [], name: "baseline", changes: review.changes, logs: {} });
    notes.push("The proposed tests are not in the patch. They are in attempts/baseline/.");
  }
  const { paths } = await master.call(shaseng.handOver, {
    files: await editableFiles(agreement.bounds, workspace.original),
    changes: isUnchanged ? await writeNote(master, "no-changes", {}) : best.changes,
    outcome: {
      workflow: "develop",
      id: manifest.id,
      status,
      summary,
      stoppedBecause: because,
      startedAt: manifest.startedAt,
      seconds: inSeconds(clock()),
      mind: mindOf(manifest.options),
      agreement,
      baseline: await saveOutput(master, "baseline", "tests.log", baseline),
      final: await saveOutput(master, "final", "tests.log", final),
      attempts: await readNotes(
        master,
        history.map(({ record }) => record),
      ),
      versions: { baseline: versionOf({}), delivered: versionOf(codeIn(await readNote(master, best.changes), terms)) },
      guardrails,
      notes: [...new Set([...(baseline.notes ?? []), ...(final.notes ?? []), ...notes])],
      recheck: [{ purpose: "Run the acceptance test", command: rerunCommand(workspace, acceptance) }],
    },
  });
  events.emit({ type: "end", status, summary });
  return { record: paths.record };
}

function summaryOf(
  { status, because }: NonNullable<DevelopState["ending"]>,
  { baseline, acceptance: { setAside } }: Terms,
  final: TestRun,
  attempts: number,
): string {
  if (status === "unchanged") return "The tests are all green already, so nothing was changed.";
  const [before, after] = [baseline, final].map((result) => passingIds(result, setAside).length) as [number, number];
  const total = count(after + openTests(final, setAside).length, "test");
  const tally = `${after} of ${total} passed after ${count(attempts, "attempt")}, and ${before} at baseline.`;
  return status === "delivered" ? tally : `${because} ${tally}`;
}
