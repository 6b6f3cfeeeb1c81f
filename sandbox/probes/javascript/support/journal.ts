const MOST_ENTRIES = 300;

/** Ends a call from outside. */
export class Stopped extends Error {}

/** What the code did besides returning, and what it asked of its surroundings. */
export const journal = {
  effects: new Map<string, string[]>(),
  /** Such as "clock" or "env:HOME". Not behaviour, but a hint at what is worth varying. */
  asked: new Set<string>(),
  /** Kept apart from the error, which the code under test may swallow. */
  stoppedFor: undefined as string | undefined,
  /** Errors that somebody threw on purpose, as opposed to the runtime. */
  deliberate: new WeakSet<object>(),
};

export function record(channel: string, entry: string): void {
  const entries = journal.effects.get(channel) ?? [];
  journal.effects.set(channel, entries);
  if (entries.length < MOST_ENTRIES) entries.push(entry);
}

export function stop(reason: string): never {
  journal.stoppedFor ??= reason;
  throw new Stopped(reason);
}
