import { referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Stage } from "../../languages/syntax/language.ts";
import type { Expression, Loop, Statement } from "../../languages/syntax/tree.ts";
import { only } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { assignInstead } from "./fill.ts";
import { asGenerator } from "./generator.ts";
import { initialiser, isDigestible } from "./pipeline.ts";
import { assigned, isSpeltAlike, localOf } from "./shapes.ts";

/** A loop that only adds pieces to one variable. */
interface Accumulation {
  name: string;
  start: Expression;
  piece: Expression;
  stages: Stage[];
  /** Puts one expression in the loop's place, unless it is too long to read. */
  become(value: string): Edit[] | undefined;
}

export function accumulation(loop: Loop, site: Site): Accumulation | undefined {
  const pipeline = asGenerator(loop, site);
  const step = pipeline && addition(only(pipeline.innermost), site);
  const variable = localOf(step?.target, site);
  const start = initialiser(loop, variable, site);
  if (!pipeline || !step || !variable || !start?.value) return;
  if (referencesIn(loop, variable).length > step.mentions) return;
  return {
    name: variable.name,
    start: start.value,
    piece: step.value,
    stages: pipeline.stages,
    become: (value) =>
      isDigestible(value, loop, site) ? assignInstead(start, loop, variable, value, site) : undefined,
  };
}

/** `total += piece`, or `total = total + piece`, which is the same for numbers and strings. */
export function addition(
  statement: Statement | undefined,
  site: Site,
): { target: Expression; value: Expression; mentions: number } | undefined {
  const inPlace = assigned(statement, "+=");
  if (inPlace) return { ...inPlace, mentions: 1 };
  const given = assigned(statement);
  const value = given && addedTo(given.target, given.value, site);
  return given && value && { target: given.target, value, mentions: 2 };
}

/** The `a + b` of `total + a + b`. */
function addedTo(total: Expression, sum: Expression, site: Site): Expression | undefined {
  const [left, right] = sum.kind === "expression" ? (sum.children as Expression[]) : [];
  if (!left || !right || site.source.text.slice(left.end, right.start).trim() !== "+") return;
  if (isSpeltAlike(left, total, site)) return right;
  const head = addedTo(total, left, site);
  return head && { kind: "expression", start: head.start, end: sum.end, children: [head, right] };
}
