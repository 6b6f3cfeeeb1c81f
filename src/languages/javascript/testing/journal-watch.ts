import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";

const LOOK_EVERY_MS = 100;

/** Makes a journal and follows it. A run has hung when its journal has not grown for too long. */
export class JournalWatch {
  /** In seconds. It covers the runner's start as well as the slowest test. */
  longestSilence = 0;
  /** The text, once stopped. */
  journal = "";
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  /** Held open, since a test could put a link or a pipe at the path. */
  private readonly file: number;
  private readonly timer = setInterval(() => this.look(), LOOK_EVERY_MS);
  private size = 0;
  private grewAt = performance.now();

  constructor(
    path: string,
    private readonly patienceSeconds: number,
  ) {
    this.file = openSync(path, "wx+");
  }

  stop(): void {
    clearInterval(this.timer);
    this.journal = readFileSync(this.file, "utf8");
    closeSync(this.file);
  }

  private look(): void {
    const { size } = fstatSync(this.file);
    const silence = (performance.now() - this.grewAt) / 1000;
    this.longestSilence = Math.max(this.longestSilence, silence);
    if (size !== this.size) [this.size, this.grewAt] = [size, performance.now()];
    else if (silence > this.patienceSeconds) this.controller.abort();
  }
}
