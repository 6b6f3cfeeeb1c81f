/** What a loop's state keeps of the time: the milliseconds of work so far. */
export interface Timed {
  spent: number;
}

/** A run's working time, in milliseconds. Waiting for an answer, or for `resume`, is no part of it. */
export type Clock = () => number;

/** By open run, the moment that its clock counts from. Null while a question waits. */
const zeros: WeakMap<object, number | null> = new WeakMap();

/** Runs one step of a graph with the clock going, and adds the time to its update. */
export async function onTheClock<Update extends object>(
  run: { began: number },
  { spent = 0 }: Partial<Timed>,
  step: (clock: Clock) => Promise<Update>,
): Promise<Update & Timed> {
  const zero = zeros.get(run) ?? (zeros.has(run) ? performance.now() : run.began) - spent;
  const clock: Clock = () => performance.now() - zero;
  // An interrupt leaves by throwing, and so leaves the clock stopped.
  zeros.set(run, null);
  const update = await step(clock);
  zeros.set(run, zero);
  return { ...update, spent: clock() };
}
