import { shaseng } from "../../agents/shaseng/index.ts";
import { readNote, readNotes, writeNote } from "../../agents/tools.ts";
import { editableFiles } from "../../agents/wukong/goal/bounds.ts";
import { inSeconds } from "../../run/duration.ts";
import { mindOf } from "../../run/options.ts";
import { count } from "../../run/words.ts";
import { checkAgreement, savedAgreement } from "../agreement.ts";
import { saveOutput } from "../attempt.ts";
import type { Clock } from "../clock.ts";
import { median } from "../ruler/decide.ts";
import type { Changes, Measurement, OptimizeTerms } from "../types.ts";
import { changesOf, measureAs, shown } from "./scores.ts";
import type { OptimizeRun, OptimizeState, Update } from "./state.ts";
import { meetsTarget, timeLeft, whyStop } from "./stop.ts";

/** The best of many measurements is partly luck. So the best version meets the original once more, and that score stands. */
export async function remeasure(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { master, manifest } = run;
  const { best, original, stop, notes } = state;
  if (best.number === 0 || state.final) return {};
  const { terms, bounds } = await savedAgreement<OptimizeTerms>(run);
  const [changes, baseline] = [await changesOf(master, best), await readNote(master, state.baseline)];
  const end = Date.now() + timeLeft(terms, clock());
  const measureBy = (deadline: number, rival?: Changes): Promise<Measurement> =>
    measureAs(master, terms.ruler, changes, { rival, baseline, locked: bounds.locked, deadline });
  // Its gain was shown before. Without the time for turns with the original, it runs alone.
  const lastTurn = end - (3 * 1000 * baseline.seconds) / baseline.samples.length;
  const inTurns = lastTurn - Date.now() >= state.reserve / 2 ? await measureBy(lastTurn, {}) : undefined;
  const measured = inTurns && !inTurns.interrupted ? inTurns : await measureBy(end);
  const final = await saveOutput(master, "final", "benchmark.log", measured);
  const { score, rival = baseline.samples, interrupted, fault = "It did no better than the original." } = final;
  if (interrupted) {
    const note = `The budget ran out during the final measurement, so the score is that of attempt ${best.number}.`;
    return { notes: [...notes, note] };
  }
  const stands = score !== null && (terms.ruler.maximize ? score > median(rival) : score < median(rival));
  const update: Partial<OptimizeState> = stands
    ? { best: { ...best, score }, final: await writeNote(master, `attempts/${best.number}/final`, final) }
    : {
        best: original,
        notes: [...notes, `Attempt ${best.number} was measured again, and dropped. ${fault} See ${final.log}.`],
      };
  if (stop?.kind !== "target") return update;
  return { ...update, stop: whyStop(terms, manifest.options, { ...state, ...update }, clock()) };
}

export async function handOver(run: OptimizeRun, state: OptimizeState, clock: Clock): Update {
  const { master, manifest } = run;
  const { best, original } = state;
  const agreement = await checkAgreement<OptimizeTerms>(run);
  const { terms, bounds } = agreement;
  const delivered = best.candidate && (await readNote(master, best.candidate));
  const isMissed = terms.target !== undefined && !meetsTarget(terms, best.score);
  const status = isMissed ? "failed" : delivered ? "delivered" : "unchanged";
  const attempts = count(state.attempts.length, "attempt");
  const summary = [
    delivered
      ? `The score went from ${shown(original.score)} to ${shown(best.score)} in ${attempts}.`
      : `No verified gain in ${attempts}: the score stays at ${shown(original.score)}.`,
    ...(terms.target === undefined ? [] : [`The target of ${terms.target} is ${isMissed ? "missed" : "met"}.`]),
  ].join(" ");
  const waived = terms.sameBehaviour ? [] : ["The agreement waived the check that the behaviour stayed the same."];
  const { paths } = await master.call(shaseng.handOver, {
    files: await editableFiles(bounds, master.stage.workspace.original),
    changes: best.changes ?? (await writeNote(master, "unchanged/base", {})),
    outcome: {
      workflow: "optimize",
      id: manifest.id,
      status,
      summary,
      startedAt: manifest.startedAt,
      seconds: inSeconds(clock()),
      mind: mindOf(manifest.options),
      guardrails: delivered?.guardrails ?? [],
      notes: [...new Set([...state.notes, ...waived, ...(delivered?.notes ?? [])])],
      recheck: [
        ...terms.ruler.parts.map(({ command }) => ({ purpose: "Measure it again", command: ["sh", "-c", command] })),
        ...(terms.testCommand ? [{ purpose: "Run the tests", command: ["sh", "-c", terms.testCommand] }] : []),
      ],
      versions: { baseline: original.version, delivered: best.version },
      stoppedBecause: state.stop?.reason ?? "",
      agreement,
      baseline: await readNote(master, state.baseline),
      ...(state.final && { final: await readNote(master, state.final) }),
      ...(delivered && { delivered: best.number }),
      attempts: await readNotes(master, state.attempts),
    },
  });
  master.stage.events.emit({ type: "end", status, summary });
  return { record: paths.record };
}
