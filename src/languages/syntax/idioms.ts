import type { Stage } from "./language.ts";
import type { Passage } from "./passage.ts";
import type { Expression } from "./tree.ts";

/** Spells the built-ins and patterns that take the place of hand-written loops and branches. */
export interface IdiomPrinter {
  comprehension(type: "list" | "set" | "dict", element: Expression[], stages: Stage[]): string;
  /** Whether any element passes `test`; or, if `negated`, whether none does. */
  quantifier(test: Expression, stages: Stage[], negated: boolean): string | undefined;
  /** The `else` of a loop, which runs when nothing broke out. */
  loopElse(body: Passage): Passage;
  count(amount: Expression, stages: Stage[]): string;
  concatenation(piece: Expression, stages: Stage[]): string;
  firstOf(element: Expression, stages: Stage[], fallback: Expression): string;
  /** With no stages, the items are those of `element` itself. */
  extension(list: string, element: Expression, stages: Stage[]): string;
  /** These three give what stands between `for` and the body. */
  overItems(item: string, collection: Expression): string;
  overNumbered(index: string, item: string, collection: Expression, first?: number): string;
  overEntries(key: string, value: string, dictionary: Expression): string;
  entryOr(dictionary: string, key: Expression, fallback: Expression | string): string;
  entrySetTo(dictionary: string, key: Expression, fallback: Expression | string): string;
  extreme(which: "min" | "max", kept: Expression, challenger: Expression): string;
  /** Closes the resource when the body ends. */
  using(resource: string, name: string, body: Passage): Passage;
  table(name: string, entries: [string, string][]): Passage;
  /** Runs `lookup`, then `found`; or `missing` if the key is absent or cannot be hashed. */
  attemptLookup(lookup: Passage, missing: Passage, found?: Passage): Passage;
  /** An `else` for the branch before it. */
  otherwise(body: Passage): Passage;
  constantName(words: string[]): string;
}
