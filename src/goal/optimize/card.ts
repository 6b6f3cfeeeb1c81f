import { readNote } from "../../agents/tools.ts";
import { isEditable } from "../../agents/wukong/goal/bounds.ts";
import type { PursueCard } from "../../agents/wukong/goal/types.ts";
import { outsideAgentOf } from "../../run/options.ts";
import { benchmarkFiles } from "../ruler/index.ts";
import type { Agreement, OptimizeTerms } from "../types.ts";
import { shown } from "./scores.ts";
import type { Candidate, OptimizeRun, OptimizeState } from "./state.ts";

/** What Wukong is told: the terms, the score to beat, and what became of the last attempt. */
export async function cardFor(
  { master, manifest }: OptimizeRun,
  state: OptimizeState,
  agreed: Agreement<OptimizeTerms>,
): Promise<PursueCard> {
  const { goal, bounds, terms } = agreed;
  const { ruler, target, testCommand, sameBehaviour } = terms;

  const last = state.candidate && (await readNote(master, state.candidate));
  const weighted = ruler.parts.length > 1;
  return {
    workflow: "optimize",
    goal,
    files: benchmarkFiles(master.stage.workspace, ruler, (file) => isEditable(bounds, file)),
    terms: [
      ...ruler.parts.map(
        ({ command, weight, scale }) => `Benchmark: ${command}${weighted ? ` (times ${weight}, over ${scale})` : ""}`,
      ),
      `Score to beat: ${shown(state.best.score)}. ${ruler.maximize ? "Higher" : "Lower"} is better.`,
      ...(target === undefined ? [] : [`Target: ${target}`]),
      ...(state.tests ? [`These tests must pass: ${testCommand ?? "the project's own"}`] : []),
      ...(sameBehaviour ? ["The behaviour must stay the same, for every input."] : []),
    ],
    bounds,
    base: state.best.changes,
    attempt: state.attempts.length + 1,
    ...(last && {
      previous: last.pursuit,
      feedback: feedbackOn(last),
    }),
    outside: outsideAgentOf(manifest.options),
  };
}

function feedbackOn({ number, outcome, summary, detail = summary }: Candidate): string {
  return `Attempt ${number} was ${outcome === "kept" ? "kept" : "rolled back"}. ${detail}`;
}
