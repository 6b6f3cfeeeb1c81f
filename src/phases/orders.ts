import { UsageError } from "../run/errors.ts";
import type { Phase, SkillRunOptions } from "../skills/types.ts";
import { parseData } from "./artifact.ts";
import { filterText, itemsOf, matches } from "./items.ts";
import { type Entry, entriesCalled, hasCurrentInputs, type Ledger, neededBy } from "./ledger.ts";
import { needsMind } from "./read.ts";
import { newestText } from "./versions.ts";

export function checkRequest({ name, goal, redo, revise, filter, instruction }: SkillRunOptions): void {
  if (!name && !goal?.trim()) throw new UsageError("Name a skill, or say what you want with --goal TEXT.");
  if (redo && revise) throw new UsageError("Give --redo or --revise, not both.");
  if (filter && !revise) throw new UsageError("--filter needs --revise PHASE.");
  if (revise && !instruction?.trim()) throw new UsageError("Say what to change, with --instruction TEXT.");
  if (instruction && !revise && !redo) throw new UsageError("--instruction needs --revise PHASE or --redo.");
}

/** Notes in the ledger what is to be made again, and gives the phases that this run must leave complete. */
export function placeOrders(workDir: string, ledger: Ledger, phases: Phase[], options: SkillRunOptions): Entry[] {
  const { until, redo, revise, filter, instruction } = options;
  const last = until === undefined ? ledger.phases : entriesCalled(ledger, until);
  const needed = neededBy(ledger, last);
  const wanted = ledger.phases.filter((entry) => last.includes(entry) || needed.includes(entry));
  const redone = redo === true ? wanted : redo ? entriesCalled(ledger, redo) : [];
  const revised = revise ? toRevise(workDir, entriesCalled(ledger, revise), phases, options) : [];
  const behind = revised.find((entry) => filter && !hasCurrentInputs(ledger, entry));
  if (behind) throw new UsageError(`The inputs of phase ${behind.name} have changed. Run without --revise first.`);
  const late = [...redone, ...revised].find((entry) => !wanted.includes(entry));
  if (late) throw new UsageError(`--until ${until} stops before phase ${late.name}.`);
  for (const entry of redone) entry.order = { mode: "redo", instruction };
  for (const entry of revised) entry.order = { mode: "revision", filter, instruction };
  return wanted;
}

function toRevise(workDir: string, called: Entry[], phases: Phase[], { revise, filter }: SkillRunOptions): Entry[] {
  const written = called.filter((entry) => phases.some((phase) => phase.name === entry.name && needsMind(phase)));
  if (written.length === 0) throw new UsageError(`Code makes ${revise}. Revise a phase that it needs.`);
  // Within a filter, a stale artifact could not be brought up to date, yet would pass for current.
  const open = written.find(({ status, order }) => status !== "complete" && order?.mode !== "revision");
  if (open) throw new UsageError(`Phase ${open.name} is ${open.status}. Run without --revise first, to complete it.`);
  if (!filter) return written;
  const items = written.map((entry) => itemsOf(parseData(entry.artifact, newestText(workDir, entry))));
  const within = written.filter((_, index) => items[index]?.some((item) => matches(item, filter)));
  if (within.length > 0) return within;
  const fields = new Set(items.flat().flatMap((item) => ["id", ...Object.keys(item.fields)]));
  const hint = fields.size > 0 ? `Its items have the fields: ${[...fields].join(", ")}.` : "It has no items.";
  throw new UsageError(`The filter ${filterText(filter)} matches nothing in ${revise}. ${hint}`);
}
