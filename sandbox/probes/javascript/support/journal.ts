import { checksumOf } from "./describe.ts";

const MOST_CHARACTERS: number = 2 ** 20;

/** What went into a channel. Of a flood, all but the start is kept only as a checksum. */
export type Written = Readonly<{ text: string; rest?: number }>;

/** Ends a call from outside. */
export class Stopped extends Error {}

/** What the code did besides returning, and what it asked of its surroundings. */
export const journal = {
  effects: new Map<string, Written>(),
  /** Such as "clock" or "env:HOME". Not behaviour, but a hint at what is worth varying. */
  asked: new Set<string>(),
  /** Kept apart from the error, which the code under test may swallow. */
  stoppedFor: undefined as string | undefined,
  /** Errors that somebody threw on purpose, as opposed to the runtime. */
  deliberate: new WeakSet<object>(),
};

export function record(channel: string, entry: string): void {
  const earlier = journal.effects.get(channel);
  const added = earlier && !channel.startsWith("std") ? `; ${entry}` : entry;
  const { text = "", rest } = earlier ?? {};
  const room = MOST_CHARACTERS - text.length;
  journal.effects.set(channel, {
    text: text + added.slice(0, room),
    rest: added.length > room ? checksumOf(added.slice(room), rest) : rest,
  });
}

export function stop(reason: string): never {
  journal.stoppedFor ??= reason;
  throw new Stopped(reason);
}
