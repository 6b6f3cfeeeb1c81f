import type { Agent } from "../../agents/agent.ts";
import { type Note, readNote, useTool } from "../../agents/tools.ts";
import { realPath } from "../../run/files.ts";
import { measure } from "../ruler/index.ts";
import type { MeasureOptions } from "../ruler/measure.ts";
import { toolchainOf } from "../ruler/run-benchmark.ts";
import type { Changes, Measurement, Ruler } from "../types.ts";

/** Measuring is the master's own work, on the record like any tool. */
export function measureAs(
  master: Agent,
  ruler: Ruler,
  changes: Changes,
  options: MeasureOptions,
): Promise<Measurement> {
  const { workspace, places } = master.stage;
  // The session knows the sources' toolchains, and a benchmark may need others.
  const needed = ruler.parts.flatMap(({ command }) => toolchainOf(workspace, command)).map(realPath);
  const measurer = master.on({ places: { ...places, toolchain: [...new Set([...places.toolchain, ...needed])] } });
  return useTool(measurer, "judge", [], ({ job }) => measure(job, ruler, changes, options));
}

export async function changesOf(master: Agent, { changes }: { changes?: Note<Changes> }): Promise<Changes> {
  return changes ? readNote(master, changes) : {};
}

/** Four digits, or all of a whole part that has more. */
export function shown(score: number): string {
  return String(Math.abs(score) >= 1000 ? Math.round(score) : Number(score.toPrecision(4)));
}
