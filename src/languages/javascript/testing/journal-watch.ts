import { closeSync, fstatSync, openSync, readFileSync } from "node:fs";

const LOOK_EVERY_MS = 100;
/** While the journal is empty none of the project's code has run, so a wait is the runner's own doing. */
const START_SECONDS = 120;

/** Makes a journal and follows it. A run has hung when its journal has not grown for too long. */
export class JournalWatch {
  /** In seconds, once the runner has started. */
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
    const hasStarted = this.size > 0;
    if (hasStarted) this.longestSilence = Math.max(this.longestSilence, silence);
    if (size !== this.size) [this.size, this.grewAt] = [size, performance.now()];
    else if (silence > (hasStarted ? this.patienceSeconds : START_SECONDS)) this.controller.abort();
  }
}
