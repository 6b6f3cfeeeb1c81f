import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Passage } from "../../../languages/syntax/passage.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Name } from "../../../languages/syntax/tree.ts";
import { contains, textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";

/** The new function declares the variables that it is not given, and whose declarations stay behind. */
export function declarationsInside(cut: Cut, { print, source }: Site, unneeded?: Name): Passage {
  const spelt = cut.locals
    .filter((local) => !cut.inputs.includes(local) && !declarationsOf(local).some((name) => isInside(name, cut)))
    .filter(({ references }) => references.some((name) => name !== unneeded && isInside(name, cut)))
    .map((local) => {
      const holder = declarationsOf(local)[0]?.parent;
      const type = holder?.kind === "assign" && holder.annotation;
      return type ? `${local.name}: ${textOf(source, type)}` : local.name;
    });
  return spelt.flatMap((each) => print.statement(`let ${each}`));
}

/** The caller declares what it still uses of the variables whose declarations leave. `keyword` does so for the results. */
export function declarationsOutside(cut: Cut, { print }: Site): { lines: Passage; keyword?: string } {
  const { locals, inputs, outputs } = cut;
  const orphans = locals.filter(
    (local) =>
      declarationsOf(local).every((name) => isInside(name, cut)) &&
      (inputs.includes(local) || outputs.includes(local) || local.references.some((name) => !isInside(name, cut))),
  );
  const isSetElsewhere = ({ references }: Binding): boolean =>
    references.some((name) => changes(name) && !isInside(name, cut));
  const kinds = new Set(outputs.map(isVar));
  const isDeclaring =
    kinds.size === 1 &&
    (kinds.has(true)
      ? outputs.some((each) => orphans.includes(each))
      : outputs.every((each) => orphans.includes(each)));
  const keyword = kinds.has(true) ? "var" : outputs.some(isSetElsewhere) ? "let" : "const";
  const lines = orphans
    .filter((local) => !(isDeclaring && outputs.includes(local)))
    .flatMap((local) => print.statement(`${isVar(local) ? "var" : "let"} ${local.name}`));
  return { lines, keyword: isDeclaring ? keyword : undefined };
}

export function declarationsOf({ references }: Binding): Name[] {
  return references.filter(({ declares }) => declares);
}

export function isVar(local: Binding): boolean {
  return declarationsOf(local).every(({ declares }) => declares === "var");
}

function isInside(name: Name, { statements }: Cut): boolean {
  return statements.some((statement) => contains(statement, name));
}
