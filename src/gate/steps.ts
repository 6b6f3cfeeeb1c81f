import { compareSpan, type Engine } from "./compare.ts";
import { type Evidence, together } from "./evidence.ts";
import { type Inquiry, type Sorted, sortSpan } from "./sort.ts";

export interface GateState {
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
    if (own?.open.length) parts.push(await compareSpan(inquiry, span, own, engine));
  }
  return { evidence: together(parts) };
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
