import { someOf } from "../run/words.ts";
import { compareSpan, type Engine } from "./compare.ts";
import { type Evidence, together } from "./evidence.ts";
import { type Inquiry, type Sorted, sortSpan } from "./sort.ts";
import type { Span } from "./survey.ts";

interface GateState {
  /** One for each span. */
  sorted: Sorted[];
  evidence: Evidence;
}

type Update = Promise<Partial<GateState>>;

export async function sort(inquiry: Inquiry): Update {
  const sorted = await Promise.all(inquiry.spans.map((span) => sortSpan(inquiry, span)));
  return { sorted, evidence: together(sorted) };
}

export function hasOpenSource({ sorted }: GateState): boolean {
  return sorted.some(({ open }) => open.length > 0);
}

export async function compare(inquiry: Inquiry, { sorted }: GateState, engine: Engine): Update {
  const parts: Evidence[] = [];
  for (const [index, span] of inquiry.spans.entries()) {
    const own = sorted[index];
    if (own?.open.length) parts.push(await compareOnEitherData(inquiry, span, own, engine));
  }
  return { evidence: together(parts) };
}

/** Code that reads a value which moved into a data file needs the new data, and the old code may run on that too. */
async function compareOnEitherData(inquiry: Inquiry, span: Span, sorted: Sorted, engine: Engine): Promise<Evidence> {
  const { editedData } = sorted;
  const noted = (evidence: Evidence, which: string): Evidence =>
    together([
      evidence,
      { notes: [`Both versions ran with the ${which} ${someOf(editedData)}, which is not source.`] },
    ]);
  const onOld = await compareSpan(inquiry, span, sorted, engine);
  const [first] = onOld.runs;
  if (editedData.length === 0 || !first) return onOld;
  if (first.status !== "differs") return noted(onOld, "old");

  const before = new Map([...span.before, ...[...span.after].filter(([path]) => editedData.includes(path))]);
  const onNew = await compareSpan(inquiry, { ...span, before }, sorted, engine);
  // New data that breaks both versions alike must not hide a difference.
  const isSound = onNew.runs.some(
    ({ status, tests }) => status === "same" && tests.setAside.length <= first.tests.setAside.length,
  );
  return isSound ? noted(onNew, "new") : noted(onOld, "old");
}

export async function measure(inquiry: Inquiry, { sorted }: GateState): Update {
  const { worsened } = await import("./quality.ts");
  const observations = inquiry.spans.flatMap((span, index) => worsened(inquiry, span, sorted[index]?.open ?? []));
  return { evidence: together([{ observations }]) };
}

export async function review(inquiry: Inquiry): Update {
  const { editsToTheGate } = await import("./review.ts");
  return { evidence: together([{ observations: await editsToTheGate(inquiry) }]) };
}
