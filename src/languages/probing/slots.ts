import type { Value } from "./inputs.ts";

/** What is known of values that must be of one kind, because the code compares or combines them. */
class Kin {
  /** By the name of a use, how much it counts. */
  readonly uses: Map<string, number> = new Map();
  /** Those uses that the original makes too, and not the candidate alone. */
  readonly originalUses: Set<string> = new Set();
  readonly constants: Map<string, Value> = new Map();
  readonly fragments: Set<string> = new Set();
  private merged?: Kin;

  get root(): Kin {
    if (!this.merged) return this;
    this.merged = this.merged.root;
    return this.merged;
  }

  join(other: Kin): void {
    const [keep, drop] = [this.root, other.root];
    if (keep === drop) return;
    drop.merged = keep;
    for (const [use, weight] of drop.uses) keep.uses.set(use, Math.max(weight, keep.uses.get(use) ?? 0));
    for (const use of drop.originalUses) keep.originalUses.add(use);
    for (const [key, value] of drop.constants) keep.constants.set(key, value);
    for (const fragment of drop.fragments) keep.fragments.add(fragment);
  }
}

/** A place that values flow through. Slots that values flow between become one, and so do their parts. */
export class Slot {
  private merged?: Slot;
  private readonly ownKin: Kin = new Kin();
  private readonly ownParts: Map<string, Slot> = new Map();
  private readonly ownMarks: Set<string> = new Set();

  get root(): Slot {
    if (!this.merged) return this;
    this.merged = this.merged.root;
    return this.merged;
  }

  get kin(): Kin {
    return this.root.ownKin.root;
  }

  /** Items, keys, attributes, parameters and results, under labels that the language chooses. */
  get parts(): Map<string, Slot> {
    return this.root.ownParts;
  }

  get marks(): Set<string> {
    return this.root.ownMarks;
  }

  part(label: string): Slot {
    const found = this.parts.get(label) ?? new Slot();
    this.parts.set(label, found);
    return found;
  }

  use(name: string, weight = 1, isOriginal = true): this {
    const { uses, originalUses } = this.kin;
    if (isOriginal) originalUses.add(name);
    uses.set(name, Math.max(weight, uses.get(name) ?? 0));
    return this;
  }

  mark(name: string): this {
    this.marks.add(name);
    return this;
  }

  /** The rest of each mark that starts with `prefix`. */
  marked(prefix: string): string[] {
    return [...this.marks].filter((mark) => mark.startsWith(prefix)).map((mark) => mark.slice(prefix.length));
  }

  holds(value: Value): this {
    this.kin.constants.set(`${value.kind} ${value.atom}`, value);
    return this;
  }

  /** Of the same kind, without being the same value. */
  like(other: Slot): this {
    this.kin.join(other.kin);
    return this;
  }

  unify(other: Slot | undefined): this {
    const pending: [Slot, Slot][] = other ? [[this, other]] : [];
    for (const pair of pending) {
      const [keep, drop] = [pair[0].root, pair[1].root];
      if (keep === drop) continue;
      keep.like(drop);
      drop.merged = keep;
      for (const mark of drop.ownMarks) keep.ownMarks.add(mark);
      for (const [label, part] of drop.ownParts) {
        const existing = keep.ownParts.get(label);
        if (existing) pending.push([existing, part]);
        else keep.ownParts.set(label, part);
      }
    }
    return this;
  }
}

/** Each slot that can be reached from these, once. */
export function reachable(start: Iterable<Slot>): Set<Slot> {
  const found = new Set([...start].map((slot) => slot.root));
  for (const slot of found) for (const part of slot.parts.values()) found.add(part.root);
  return found;
}

const DEEPEST_COPY = 5;

/**
 * Teaches `learner` what is known of `source`, and not the other way round. A function's needs bind each of its
 * callers, but joining them would also give each caller the quirks of all the others.
 */
export function teach(learner: Slot, source: Slot, weight: number, passesOn: (mark: string) => boolean): void {
  const taught = new Map<Slot, Slot>();
  const visit = (to: Slot, from: Slot, depth: number): void => {
    const earlier = taught.get(from.root);
    // A part that is the whole again, as in a tree, must be so in the learner too.
    if (earlier && from.parts.size > 0) to.unify(earlier);
    if (to.root === from.root || (earlier && from.parts.size > 0)) return;
    taught.set(from.root, to);
    const { kin } = to;
    for (const [use, known] of [...from.kin.uses]) to.use(use, known * weight, from.kin.originalUses.has(use));
    for (const [key, value] of from.kin.constants) if (kin.constants.size < 60) kin.constants.set(key, value);
    for (const fragment of from.kin.fragments) kin.fragments.add(fragment);
    for (const mark of from.marks) if (passesOn(mark)) to.mark(mark);
    const isOwnObject = from.marked("class ").length > 0;
    if (depth < DEEPEST_COPY && !isOwnObject)
      for (const [label, part] of [...from.parts]) visit(to.part(label), part, depth + 1);
    if (earlier) to.like(earlier);
  };
  visit(learner, source, 0);
}
