import { journal } from "./journal.ts";

let state = 0;

/** Randomness that repeats. */
export const chance = {
  seed(seed: number): void {
    state = seed | 0;
  },

  next(): number {
    journal.asked.add("random");
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  },

  fill<Bytes extends ArrayBufferView>(target: Bytes): Bytes {
    const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
    for (const index of bytes.keys()) bytes[index] = chance.next() * 256;
    return target;
  },
};
