import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import type { Region } from "../regions.ts";
import { fromCase } from "./from-case.ts";
import { fromComment } from "./from-comment.ts";
import { fromDeeds } from "./from-deeds.ts";
import { fromValues } from "./from-values.ts";
import type { Idea } from "./words.ts";

const LONGEST = 34;
const SAYS_NOTHING = /^(helper|extracted|part|step|block|branch|func|body|loop)$|^\d+$/;

const ONLY_A_VERB = /^(resolve|apply|get|make|do|ensure|determine|choose|allow|use|keep)$/;

export interface Naming {
  name: string;
  /** From 0 to 1: how sure it is to say what the code does. */
  confidence: number;
}

/** The best name that is still free. Undefined if there is no good one, and then the code is better left alone. */
export function nameFor(
  cut: Cut,
  region: Pick<Region, "heading" | "block" | "endsAtEdge" | "crossings">,
  site: Site,
): Naming | undefined {
  const ideas: Idea[] = [
    ...fromComment(cut, region, site),
    ...fromValues(cut, site),
    ...fromCase(cut, region, site),
    ...fromDeeds(cut, region, site),
  ];
  return ideas
    .map(({ words, confidence }) => ({
      words: words.filter((word, index) => words.indexOf(word) === index),
      confidence,
    }))
    .filter(({ words }) => saysSomething(words))
    .sort((one, other) => other.confidence - one.confidence)
    .map(({ words, confidence }) => ({
      name: (cut.seat?.member?.mark ?? "") + site.print.privateName(words, cut.home),
      confidence,
    }))
    .find(({ name }) => name.length <= LONGEST && isFree(name, site));
}

/** A verb needs an object: `handle_case` and `handle_resolve` have none. */
function saysSomething(words: string[]): boolean {
  const object = words.slice(1).filter((word) => word !== "case");
  const isSecondVerb = object.length === 1 && ONLY_A_VERB.test(object[0] ?? "");
  return object.length > 0 && !isSecondVerb && !words.some((word) => SAYS_NOTHING.test(word));
}

/** Also not a name that code such as `getattr(self, "_on_" + event)` could come upon. */
export function isFree(name: string, { source, file }: Site): boolean {
  const isWritten = (text: string): boolean =>
    text.includes(name) && new RegExp(`(?<![\\w])${name}(?![\\w])`).test(text);
  if (isWritten(source.text) || isWritten(file.source.text) || file.added?.has(name)) return false;
  const prefix = /^_[a-z]+_/.exec(name)?.[0];
  return !prefix || !new RegExp(`["']${prefix}["'%{]`).test(file.source.text);
}
