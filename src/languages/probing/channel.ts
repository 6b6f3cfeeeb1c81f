import { createInterface } from "node:readline";
import type { Ending, Running } from "../../../sandbox/types.ts";
import { OUT_OF_MEMORY } from "./endings.ts";

/** A probe lasts as long as its run, and holds each question to a limit of its own. */
export const LIFETIME_SECONDS: number = 24 * 60 * 60;
const KEPT_ERROR_TEXT = 2000;

/** Questions and answers, a line each, with a process in the sandbox. Questions may be sent before earlier ones are answered. */
export class Channel {
  private readonly waiting: { resolve: (line: string) => void; reject: (error: Error) => void }[] = [];
  private errorText = "";
  private failure?: Error;

  constructor(private readonly process: Running) {
    const lines = createInterface({ input: process.stdout, crlfDelay: Number.POSITIVE_INFINITY });
    lines.on("line", (line) => this.waiting.shift()?.resolve(line));
    process.stderr.on("data", (chunk: Buffer) => {
      this.errorText = (this.errorText + chunk.toString()).slice(-KEPT_ERROR_TEXT);
    });
    // A write to a process that has died fails too; its ending says more.
    process.stdin.on("error", () => undefined);
    lines.on("close", () => void process.ended.then((ending) => this.fail(ending)));
  }

  ask<Answer>(question: string): Promise<Answer> {
    if (this.failure) return Promise.reject(this.failure);
    this.process.stdin.write(`${question}\n`);
    return new Promise<string>((resolve, reject) => this.waiting.push({ resolve, reject })).then(
      (line) => JSON.parse(line) as Answer,
    );
  }

  close(): Promise<void> {
    return this.process.stop();
  }

  private fail({ exitCode, stoppedBy }: Ending): void {
    const isLimit = stoppedBy !== undefined && stoppedBy !== "signal";
    const cause = isLimit ? `over the sandbox's limit on ${stoppedBy}` : (stoppedBy ?? `status ${exitCode}`);
    const isSpent = stoppedBy === "memory" || /out of memory|OutOfMemory|\bOOM|bad_alloc/.test(this.errorText);
    this.failure = new ProbeEnded(
      `the process ended (${cause}). ${this.errorText}`.trim(),
      isSpent ? OUT_OF_MEMORY : `ends the process (${cause})`,
    );
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}

export class ProbeEnded extends Error {
  constructor(
    message: string,
    /** What the code that was running did, as in "runs out of memory". */
    readonly deed: string,
  ) {
    super(message);
  }
}
