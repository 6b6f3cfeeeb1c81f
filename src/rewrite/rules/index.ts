import { UsageError } from "../../run/errors.ts";
import type { Family, Rule } from "../rule.ts";
import { elseIfToElif } from "./else-if-to-elif.ts";
import { extractFunction } from "./extract-function.ts";
import { guardClause } from "./guard-clause.ts";
import { loopToAnyAll } from "./loop-to-any-all.ts";
import { loopToComprehension } from "./loop-to-comprehension.ts";
import { mergeNestedIfs } from "./merge-nested-ifs.ts";
import { removeRedundantElse } from "./remove-redundant-else.ts";

/** In the order in which they are tried. Those that remove a structure come before those that only flatten it. */
export const rules: Rule[] = [
  loopToAnyAll,
  loopToComprehension,
  mergeNestedIfs,
  elseIfToElif,
  guardClause,
  removeRedundantElse,
  extractFunction,
];

const FAMILIES: Family[] = ["duplication", "readability", "patterns"];

/** The names of the rules that these names and families pick. No words pick them all. */
export function selectRules(words: string[] | undefined): string[] {
  const wanted = (words ?? []).map((word) => word.trim().toLowerCase()).filter(Boolean);
  const names = rules.map(({ name }) => name);
  const unknown = wanted.find((word) => ![...names, ...FAMILIES].includes(word));
  if (unknown) {
    throw new UsageError(
      `No rule is called "${unknown}". Choose from the families ${FAMILIES.join(", ")}, or the rules ${names.join(", ")}.`,
    );
  }
  if (wanted.length === 0) return names;
  return rules.filter(({ name, family }) => wanted.includes(name) || wanted.includes(family)).map(({ name }) => name);
}
