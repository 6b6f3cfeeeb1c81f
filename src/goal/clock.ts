import { setMaxListeners } from "node:events";
import { Agent } from "../agents/agent.ts";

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

/** Gives `work` a master whose subagents and processes all stop at the deadline (epoch milliseconds). Undefined if they had to. */
export async function byDeadline<T>(
  master: Agent,
  deadline: number | undefined,
  work: (master: Agent) => Promise<T>,
): Promise<T | undefined> {
  if (deadline === undefined) return work(master);
  if (deadline <= Date.now()) return undefined;
  const { stage } = master;
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), deadline - Date.now());
  const signal = AbortSignal.any([late.signal, ...(stage.signal ? [stage.signal] : [])]);
  setMaxListeners(0, signal);
  try {
    const result = await work(new Agent({ ...stage, signal }));
    // A job that was cut short may still answer, and its answer means nothing.
    signal.throwIfAborted();
    return result;
  } catch (error) {
    if (stage.signal?.aborted || !late.signal.aborted) throw error;
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

export function inSeconds(milliseconds: number): number {
  return Math.round(milliseconds / 100) / 10;
}
