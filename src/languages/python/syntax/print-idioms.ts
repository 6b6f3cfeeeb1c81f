import type { IdiomPrinter } from "../../syntax/idioms.ts";
import type { Stage } from "../../syntax/language.ts";
import { indented, type Passage } from "../../syntax/passage.ts";
import type { Expression } from "../../syntax/tree.ts";

export function idiomPrinter(
  { comprehension }: Pick<IdiomPrinter, "comprehension">,
  unit: string,
): Omit<IdiomPrinter, "comprehension" | "quantifier" | "loopElse"> {
  const each = (element: Expression, stages: Stage[]): string =>
    comprehension("list", [element], stages).slice(1, -1).trimEnd();
  const argument = (value: Expression | string): string => (typeof value === "string" ? value : each(value, []));
  const clause = (header: string, body: Passage): Passage => [
    { text: `${header}:` },
    ...indented(body.length > 0 ? body : [{ text: "pass" }], unit),
  ];
  return {
    count: (amount, stages) => `sum(${each(amount, stages)})`,
    concatenation: (piece, stages) => `"".join(${each(piece, stages)})`,
    firstOf: (element, stages, fallback) => `next((${each(element, stages)}), ${argument(fallback)})`,
    extension: (list, element, stages) => `${list}.extend(${each(element, stages)})`,
    overItems: (item, collection) => `${item} in ${argument(collection)}`,
    overNumbered: (index, item, collection, first) =>
      `${index}, ${item} in enumerate(${argument(collection)}${first ? `, start=${first}` : ""})`,
    overEntries: (key, value, dictionary) => `${key}, ${value} in ${argument(dictionary)}.items()`,
    entryOr: (dictionary, key, fallback) =>
      `${dictionary}.get(${argument(key)}${argument(fallback) === "None" ? "" : `, ${argument(fallback)}`})`,
    entrySetTo: (dictionary, key, fallback) => `${dictionary}.setdefault(${argument(key)}, ${argument(fallback)})`,
    extreme: (which, kept, challenger) => `${which}(${argument(kept)}, ${argument(challenger)})`,
    using: (resource, name, body) => clause(`with ${resource} as ${name}`, body),
    table: (name, entries) => [
      { text: `${name} = {` },
      ...entries.map(([key, value]) => ({ text: `${unit}${key}: ${value},` })),
      { text: "}" },
    ],
    attemptLookup: (lookup, missing, found) => [
      ...clause("try", lookup),
      ...clause("except (KeyError, TypeError)", missing),
      ...(found ? clause("else", found) : []),
    ],
    otherwise: (body) => clause("else", body),
    constantName: (words) => `_${words.join("_").toUpperCase()}`,
  };
}
