import { remembered } from "../../run/remember.ts";
import { inDollars } from "../../run/words.ts";
import type { Stage } from "../agent.ts";
import { CapReached } from "./errors.ts";
import type { Price } from "./prices.ts";
import { callsMade } from "./tokens.ts";

interface Amount {
  tokens: number;
  cost: number;
}

/** Under a cap every answer has a limit, so that a call's worst case is known before it is made. */
export const longestAnswer: number = 8192;
const shortestAnswer: number = 256;

/** The worst cases of a run's calls that are under way. */
const underWayIn = remembered((_: Stage["workspace"]) => new Map<Promise<unknown>, Amount>());

/** Makes a call only if its worst case, with those of the calls under way, fits the run's caps. */
export async function withinCaps<Answer>(
  stage: Stage,
  mostInput: number,
  price: Price | undefined,
  call: (maxOutput?: number) => Promise<Answer>,
): Promise<Answer> {
  const { maxTokens = Infinity, maxCost = Infinity } = stage.caps ?? {};
  if (maxTokens === Infinity && maxCost === Infinity) return call();
  const calls = underWayIn(stage.workspace);
  const inputCost = (mostInput * Math.max(price?.input ?? 0, price?.cache_write ?? 0)) / 1e6;
  const outputPrice = (price?.output ?? 0) / 1e6;
  for (;;) {
    const taken = sum([spentSoFar(stage), ...calls.values()]);
    const dollarsLeft = maxCost - taken.cost - inputCost;
    const affordable = dollarsLeft < 0 ? 0 : outputPrice > 0 ? dollarsLeft / outputPrice : Infinity;
    const room = Math.floor(Math.min(longestAnswer, maxTokens - taken.tokens - mostInput, affordable));
    if (room < longestAnswer && calls.size > 0) {
      await Promise.allSettled(calls.keys());
      continue;
    }
    if (room < shortestAnswer) throw capReached(stage);
    const running: Promise<Answer> = call(room).finally(() => calls.delete(running));
    calls.set(running, { tokens: mostInput + room, cost: inputCost + room * outputPrice });
    return running;
  }
}

export function capReached(stage: Stage): CapReached {
  const { maxTokens, maxCost } = stage.caps ?? {};
  const { tokens, cost } = spentSoFar(stage);
  const caps = [
    maxTokens === undefined ? [] : `--max-tokens ${maxTokens} (${tokens} spent)`,
    maxCost === undefined ? [] : `--max-cost ${maxCost} (${inDollars(cost)} spent)`,
  ];
  return new CapReached(`The next answer might pass the cap: ${caps.flat().join(", ")}. Raise it to go on.`);
}

/** Call by call: one without a price, from before a resume, leaves its role's total unknown. */
function spentSoFar({ work }: Stage): Amount {
  return sum(callsMade(work.events).map(({ input, output, cost = 0 }) => ({ tokens: input + output, cost })));
}

function sum(amounts: Amount[]): Amount {
  return amounts.reduce((a, b) => ({ tokens: a.tokens + b.tokens, cost: a.cost + b.cost }), { tokens: 0, cost: 0 });
}
