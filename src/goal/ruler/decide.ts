export type Decision = "gain" | "no-gain" | "undecided";

/** Two scores taken back to back, in an order that a coin chose. Lower is better. */
export type Pair = [candidate: number, rival: number, candidateWentFirst: boolean];

const MOST_PAIRS: number = 40;
/** By chance, one side takes the seven best of fourteen places once in 3,432 times. */
const SEPARATED_PAIRS: number = 7;
/** A score with two values stays at one on each side for five pairs at most once in 1,024 times. */
const STEADY_PAIRS: number = 5;
const EXACT_PAIRS: number = 3;
const STAKES: number[] = [0.5, 0.75, 0.95];
/** Fair bets multiply a purse by this much at most once in as many times, whenever one stops (Ville's inequality). */
const WINNING_PURSE: number = 1000;

/** Whether the pairs so far show a gain. Ask again after each pair. `baseline` holds the original's own samples. */
export function decide(pairs: Pair[], baseline: number[] = []): Decision {
  const [ours, theirs] = [pairs.map(([candidate]) => candidate), pairs.map(([, rival]) => rival)];
  const isSeparated = Math.max(...ours) < Math.min(...theirs);
  if (pairs.length >= 2 && isSteady(ours) && isSteady(theirs)) {
    const repeats = baseline.length >= 3 && isSteady(baseline);
    if (!isSeparated && repeats) return "no-gain";
    // A score such as "3 ms" repeats because it is rounded, which says little about its noise.
    const isExact = repeats && [...ours, ...theirs].some((score) => significantDigits(score) >= 4);
    if (isSeparated && pairs.length >= (isExact ? EXACT_PAIRS : STEADY_PAIRS)) return "gain";
  }
  // If every second run is slower, whoever always went first is ahead for that reason alone.
  const tookTurns = new Set(pairs.map(([, , wentFirst]) => wentFirst)).size === 2;
  if (isSeparated && tookTurns && pairs.length >= SEPARATED_PAIRS) return "gain";
  const leads = pairs.map(([candidate, rival]) => rival - candidate);
  if (purse(leads) >= WINNING_PURSE && median(ours) < median(theirs)) return "gain";
  return pairs.length >= MOST_PAIRS || isHopeless(leads) ? "no-gain" : "undecided";
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] ?? Number.NaN) / 2 + (sorted[Math.ceil(middle)] ?? Number.NaN) / 2;
}

/**
 * Bets on the candidate in each pair. If the versions are alike, the coin makes each sign fair whatever the noise.
 * A stake depends on sizes alone: less on a close pair, and no more on an outlier than on a usual one.
 */
function purse(leads: number[]): number {
  const sizes = leads.map(Math.abs);
  const bets = leads.map((lead, index) => {
    const usual = median(sizes.slice(0, index + 1));
    return lead === 0 ? 0 : Math.sign(lead) * Math.min(1, (1.5 * Math.abs(lead)) / usual);
  });
  const purses = STAKES.map((stake) => bets.reduce((held, bet) => held * (1 + stake * bet), 1));
  return purses.reduce((sum, each) => sum + each) / purses.length;
}

/** Wald's test: the record is twenty times likelier for a coin than for a version that wins 85% of its pairs. */
function isHopeless(leads: number[]): boolean {
  const ratios = leads.map((lead) => (lead > 0 ? 0.85 / 0.5 : lead < 0 ? 0.15 / 0.5 : 0.65));
  return ratios.reduce((product, ratio) => product * ratio, 1) < 1 / 20;
}

function isSteady(scores: number[]): boolean {
  return new Set(scores).size === 1;
}

function significantDigits(score: number): number {
  return score.toExponential().replace(/e.*|\D/g, "").length;
}
