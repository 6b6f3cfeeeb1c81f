import { complexity, excess } from "../../languages/syntax/complexity.ts";
import type { ClassNode, FunctionNode } from "../../languages/syntax/tree.ts";
import { commentsIn, statementCount } from "../../languages/syntax/walk.ts";
import type { Candidate, Site } from "../rule.ts";
import { type Cut, cutOf, type Placement } from "./cut.ts";
import { type Naming, nameFor } from "./naming/index.ts";
import { isWholeBlock, type Region, regionsOf } from "./regions.ts";
import { cleanness, neatness, ownSize } from "./taste.ts";
import { extraction } from "./write.ts";

/** Below this a name is a guess, and a wrong name is worse than a long function. */
const LEAST_CONFIDENCE = 0.5;
const LEAST_MERIT = 1;
const PLAIN_MERIT = 1.2;
const LEAST_RELIEF = 2;
/** A function that scores less is not split at all. */
const LEAST_COMPLEXITY = 9;
/** As much as a statement: a reader can skip what has a name. */
const WORTH_OF_A_NAME = 20;
const LEAST_RELIEF_BY_CLOSURE = 6;
const WORTH_OF_A_CLOSURE = 0.5;
const MOST_OFFERS = 3;

interface Option {
  region: Region;
  cut: Cut;
  naming: Naming;
  merit: number;
}

/** The best ways to split a function, best first. With `outside`, the new function goes beside that class. */
export function extractionsFrom(home: FunctionNode, site: Site, outside?: ClassNode): Candidate[] {
  const score = complexity(home);
  if (score < LEAST_COMPLEXITY) return [];
  const size = ownSize(home);
  // Analysing a cut is dear, so regions are taken in the order of the most that they could be worth.
  const hopes = regionsOf(home, site.source)
    .filter(({ statements }) => statementCount(statements) <= size - 2)
    .map((region) => ({ region, hope: relief(region, score, 0) * neatness(region) }))
    .sort((one, other) => other.hope - one.hope);
  const options: Option[] = [];
  for (const { region, hope } of hopes) {
    if (hope <= Math.max(LEAST_MERIT, options[MOST_OFFERS - 1]?.merit ?? 0)) break;
    const option = optionFor(region, score, site, outside);
    if (option) options.push(option);
    options.sort((one, other) => other.merit - one.merit);
  }
  return options.slice(0, MOST_OFFERS).map((option) => candidateFor(option, site));
}

function optionFor(region: Region, score: number, site: Site, outside?: ClassNode): Option | undefined {
  const usual = optionAt(region, score, site, outside);
  // Sharing variables is second best to handing them over. TypeScript also forgets what it had narrowed them to.
  const mayNest = site.language.name === "javascript" && !site.language.isTyped && excess(score) > 0;
  return usual ?? (mayNest ? optionAt(region, score, site, "nested") : undefined);
}

function optionAt(region: Region, score: number, site: Site, placement?: Placement): Option | undefined {
  const cut = cutOf(region.statements, site, placement);
  if (!cut) return undefined;
  const isTested = cut.exit.form === "signal" || cut.exit.form === "optional";
  const gain = relief(region, score, isTested ? region.depth + 1 : 0);
  const worth =
    gain < (placement === "nested" ? LEAST_RELIEF_BY_CLOSURE : LEAST_RELIEF)
      ? 0
      : gain * neatness(region) * cleanness(region, cut, gain, site);
  const naming = worth > LEAST_MERIT ? nameFor(cut, region, site) : undefined;
  if (!naming || naming.confidence < LEAST_CONFIDENCE) return undefined;
  const merit = worth * naming.confidence ** 2 * (placement === "nested" ? WORTH_OF_A_CLOSURE : 1);
  // A function within the limit is split only where the case is plain.
  return merit > (excess(score) > 0 ? LEAST_MERIT : PLAIN_MERIT) ? { region, cut, naming, merit } : undefined;
}

/** How much easier the two functions are than the one. Complexity beyond the limit counts double. */
function relief({ inPlace, alone }: Region, score: number, callCost: number): number {
  const rest = score - inPlace + callCost;
  return excess(score) - excess(rest) - excess(alone) + (score - rest - alone);
}

function candidateFor({ region, cut, naming: { name } }: Option, site: Site): Candidate {
  const first = region.statements[0]?.start ?? 0;
  // A comment goes with its paragraph, and a block's comments with the block.
  const opening = isWholeBlock(region)
    ? commentsIn(site.source, { start: region.block.header.end, end: first }).find(({ start }) =>
        /\n/.test(site.source.text.slice(region.block.header.end, start)),
      )
    : undefined;
  const takesHeading = region.endsAtEdge || region.statements.length > 1 || region.alone > 2;
  const start = opening?.start ?? (takesHeading ? region.heading[0]?.start : undefined) ?? first;
  return {
    why: `${cut.statements.length === region.block.statements.length ? "This block" : "This part"} now has a name of its own, ${name}, and can be read apart from the rest.`,
    edits: extraction(cut, name, start, site),
    gain: WORTH_OF_A_NAME,
  };
}
