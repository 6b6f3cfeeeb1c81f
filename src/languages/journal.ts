import type { Arc, TestResult, TestRun } from "./test-runner.ts";

export interface Answer {
  /** Negative for a signal; null when the server itself ended. */
  exitCode: number | null;
  hung: boolean;
  journal: string;
  log: string;
  serverStoppedBy?: string;
}

type Event = { seconds?: number } & (
  | { event: "began"; id: string }
  | {
      event: "ended";
      id: string;
      outcome: TestResult["outcome"] | "loaded";
      message: string;
      raisedIn: string | null;
      arcs: Arc[];
    }
  | { event: "executed" | "executedInSnapshot"; file: string }
  | { event: "reached"; id: string; arc: Arc }
  | { event: "finished" }
);

/** What a run did, from the events that its process recorded. What it printed counts for nothing. */
export function readJournal(answer: Answer): TestRun {
  const results = new Map<string, TestResult>();
  const executed = new Set<string>();
  const executedInSnapshot = new Set<string>();
  const reached: { id: string; arc: Arc }[] = [];
  let during: string | undefined;
  let finished = false;
  let slowestSeconds = 0;

  for (const event of answer.journal.split("\n").flatMap(parseEvent)) {
    slowestSeconds = Math.max(slowestSeconds, event.seconds ?? 0);
    if (event.event === "executed") executed.add(event.file);
    if (event.event === "executedInSnapshot") executedInSnapshot.add(event.file);
    if (event.event === "reached") reached.push(event);
    if (event.event === "finished") finished = true;
    if (event.event === "began") during = event.id;
    if (event.event !== "ended") continue;
    const { id, outcome, message, raisedIn, arcs, seconds } = event;
    if (id === during) during = undefined;
    if (outcome === "loaded" || results.get(id)?.outcome === "failed") continue;
    results.set(id, { outcome, message, arcs, seconds, raisedIn: raisedIn ?? undefined });
  }
  for (const { id, arc } of reached) results.get(id)?.arcs.push(arc);
  const interruption = finished && during === undefined ? undefined : { reason: whyItStopped(answer), during };
  return {
    results,
    interruption,
    executed,
    executedInSnapshot,
    slowestSeconds,
    exitCode: answer.exitCode,
    log: answer.log,
  };
}

function whyItStopped({ hung, exitCode, serverStoppedBy }: Answer): string {
  if (hung) return "it hung, and was stopped";
  if (serverStoppedBy === "memory" || serverStoppedBy === "processes") {
    return `the sandbox stopped it at its limit on ${serverStoppedBy}`;
  }
  if (exitCode === null) return "the test runner died";
  return exitCode < 0 ? `signal ${-exitCode} killed the process` : `the process exited early, with code ${exitCode}`;
}

function parseEvent(line: string): Event[] {
  try {
    return line.startsWith("{") ? [JSON.parse(line) as Event] : [];
  } catch {
    // A process that is killed can leave half a line.
    return [];
  }
}
