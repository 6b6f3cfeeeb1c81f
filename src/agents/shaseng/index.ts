import { withoutProbe } from "../../languages/adapter.ts";
import type { Metrics, ProjectPath } from "../../languages/types.ts";
import { sum } from "../../run/collections.ts";
import { count, someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { type Announcement, subagent, type TaskCard } from "../subagent.ts";
import { type Note, readOriginals, useTool, writeNote } from "../tools.ts";
import type * as archiving from "./archive.ts";
import type * as handing from "./hand-over.ts";
import { report } from "./report.ts";

export type Measurements = Record<ProjectPath, Metrics>;

interface MeasureCard extends TaskCard {
  name: string;
}

// Charts and the zip are slow to load, and `verify` and `pin` do without them.
const archive: typeof archiving.archive = async (card, agent) => (await import("./archive.ts")).archive(card, agent);
const keepAttempt: typeof handing.keepAttempt = async (card, agent) =>
  (await import("./hand-over.ts")).keepAttempt(card, agent);
const handOver: typeof handing.handOver = async (card, agent) => (await import("./hand-over.ts")).handOver(card, agent);

export const shaseng = subagent("shaseng", { measure, archive, report, keepAttempt, handOver });

async function measure(
  { files, name }: MeasureCard,
  agent: Agent,
): Promise<Announcement<{ metrics: Note<Measurements> }>> {
  // The parsers are native libraries, which `verify` and `pin` need not load.
  const { measure: measureText } = await import("../../languages/questions.ts");
  const originals = await readOriginals(agent, files);
  const measurements: Measurements = await useTool(agent, "measure", [], () =>
    Object.fromEntries(Object.entries(originals).map(([file, text]) => [file, measureText(file, text)])),
  );
  const total = (key: "lines" | "complexity"): number => sum(Object.values(measurements), (each) => each[key]);
  const complexity = withoutProbe(files).length < files.length ? `, complexity ${total("complexity")}` : "";
  const summary = `Measured ${someOf(files)}: ${count(total("lines"), "line")}${complexity}.`;
  return { status: "done", summary, paths: { metrics: await writeNote(agent, name, measurements) } };
}
