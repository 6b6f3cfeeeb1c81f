import crypto from "node:crypto";
import { journal } from "./journal.ts";
import type { Patches } from "./patches.ts";

/** Randomness that repeats. */
export class Chance {
  private state = 0;

  seed(seed: number): void {
    this.state = seed | 0;
  }

  install(patches: Patches): void {
    const fill = <Bytes extends ArrayBufferView>(target: Bytes): Bytes => {
      const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
      for (const index of bytes.keys()) bytes[index] = this.next() * 256;
      return target;
    };
    const uuid = (): string =>
      fill(Buffer.alloc(16))
        .toString("hex")
        .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-a$4-");
    patches.set(Math, "random", () => this.next());
    patches.set(crypto, "randomUUID", uuid);
    patches.set(crypto, "randomBytes", (size: number) => fill(Buffer.alloc(size)));
    patches.set(
      crypto,
      "randomInt",
      (one: number, other?: number) =>
        (other === undefined ? 0 : one) + Math.floor(this.next() * (other === undefined ? one : other - one)),
    );
    patches.set(globalThis.crypto, "randomUUID", uuid);
    patches.set(globalThis.crypto, "getRandomValues", fill);
  }

  private next(): number {
    journal.asked.add("random");
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) | 0;
    return (Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  }
}
