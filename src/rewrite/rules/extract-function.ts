import { complexity, excess } from "../../languages/syntax/complexity.ts";
import { commentsIn, statementCount } from "../../languages/syntax/walk.ts";
import { type Cut, cutOf } from "../extract/cut.ts";
import { type Naming, nameFor } from "../extract/naming/index.ts";
import { isWholeBlock, type Region, regionsOf } from "../extract/regions.ts";
import { extraction } from "../extract/write.ts";
import type { Candidate, Rule, Site } from "../rule.ts";

/** Below this a name is a guess, and a wrong name is worse than a long function. */
const LEAST_CONFIDENCE = 0.45;
const LEAST_MERIT = 1;
const MOST_OFFERS = 3;

interface Option {
  region: Region;
  cut: Cut;
  naming: Naming;
  merit: number;
}

export const extractFunction: Rule = {
  name: "extract-function",
  family: "readability",
  summary:
    "Moves a branch, a loop's body or a paragraph of a complex function into a private function, named for what it does.",
  example: {
    before: `def settle(orders, ledger):
    for order in orders:
        if order.is_open:
            # Compute the discount.
            if order.coupon and order.total > 100:
                discount = 20
            elif order.coupon or order.is_first:
                discount = 10
            else:
                discount = 0

            for line in order.lines:
                if line.price > discount:
                    ledger.post(line, discount)
        ledger.close(order)
`,
    after: `def settle(orders, ledger):
    for order in orders:
        if order.is_open:
            discount = _compute_discount(order)

            for line in order.lines:
                if line.price > discount:
                    ledger.post(line, discount)
        ledger.close(order)


def _compute_discount(order):
    # Compute the discount.
    if order.coupon and order.total > 100:
        discount = 20
    elif order.coupon or order.is_first:
        discount = 10
    else:
        discount = 0
    return discount
`,
  },
  propose(node, site) {
    const score = node.kind === "function" ? complexity(node) : 0;
    if (node.kind !== "function" || excess(score) === 0) return;
    const size = statementCount([node.body]);
    // Analysing a cut is dear, so regions are taken in the order of the most that they could be worth.
    const hopes = regionsOf(node, site.source)
      .filter(({ statements }) => statementCount(statements) <= size - 2)
      .map((region) => ({ region, hope: relief(region, score, 0) * neatness(region) }))
      .sort((one, other) => other.hope - one.hope);
    const options: Option[] = [];
    for (const { region, hope } of hopes) {
      if (hope <= Math.max(LEAST_MERIT, options[MOST_OFFERS - 1]?.merit ?? 0)) break;
      const option = optionFor(region, score, site);
      if (option) options.push(option);
      options.sort((one, other) => other.merit - one.merit);
    }
    return options.slice(0, MOST_OFFERS).map((option) => candidateFor(option, site));
  },
};

function optionFor(region: Region, score: number, site: Site): Option | undefined {
  const cut = cutOf(region.statements, site);
  const naming = cut && nameFor(cut, region, site);
  if (!cut || !naming || naming.confidence < LEAST_CONFIDENCE) return undefined;
  const { inputs, outputs, exit } = cut;
  const isTested = exit.form === "signal" || exit.form === "optional";
  // A value that goes in only to come out again is a sign of a cut in the wrong place.
  const passedThrough = outputs.filter((output) => inputs.includes(output)).length;
  const width =
    0.85 ** Math.max(0, inputs.length - 3) *
    0.85 ** Math.max(0, outputs.length - 1) *
    0.9 ** passedThrough *
    (isTested ? 0.8 : 1);
  const lines = site.source.text.slice(region.statements[0]?.start, region.statements.at(-1)?.end).split("\n").length;
  const gain = relief(region, score, isTested ? region.depth + 1 : 0);
  // The new function must hold clearly more than its own signature and call.
  if (lines < 4 + outputs.length + Number(isTested) - Number(gain >= 12) || gain < 3) return undefined;
  const merit = gain * neatness(region) * width * naming.confidence ** 2;
  return merit > LEAST_MERIT ? { region, cut, naming, merit } : undefined;
}

/** How much easier the two functions are than the one. Complexity beyond the limit counts double. */
function relief({ inPlace, alone }: Region, score: number, callCost: number): number {
  const rest = score - inPlace + callCost;
  return excess(score) - excess(rest) - excess(alone) + (score - rest - alone);
}

/** From 0 to 1: how well the cut follows the lines that the author drew. */
function neatness(region: Region): number {
  const { startsAtEdge, endsAtEdge, crossings, statements } = region;
  if (isWholeBlock(region)) return 1;
  const compound = statements.filter(({ kind }) => /^(if|loop|try|with|match)$/.test(kind)).length;
  return (startsAtEdge ? 1 : 0.75) * (endsAtEdge ? 1 : 0.75) * 0.7 ** crossings * 0.9 ** Math.max(0, compound - 1);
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
  };
}
