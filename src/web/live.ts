import type { SSEStreamingApi } from "hono/streaming";
import type { RunEvent } from "../run/events.ts";
import { count, someOf } from "../run/words.ts";
import type { LiveEvent, RunSummary } from "./api.ts";
import { readLog } from "./log.ts";
import type { Runs } from "./runs.ts";

const pollMs: number = 200;

/** Streams a run from its log, so it is the same for a run of any process, and after a reload. */
export async function streamRun(stream: SSEStreamingApi, runs: Runs, id: string, cursor?: string): Promise<void> {
  let told: string | undefined;
  while (!stream.aborted) {
    // The state is read first, so that all which led to it is sent before it.
    const run = await runs.summary(id).catch(() => undefined);
    if (!run) return;
    const folder = runs.find(id);
    for (const line of folder ? await readLog(folder, cursor) : []) {
      const { event } = line;
      const role = "role" in event ? event.role : "tangseng";
      const [kind, text] = describe(event);
      const live: LiveEvent = { kind, time: event.time, role, text, event };
      await stream.writeSSE({ id: line.cursor, data: JSON.stringify(live) });
      [cursor, told] = [line.cursor, event.type === "end" ? event.summary : undefined];
    }
    const kind = standstills[run.state];
    if (kind && told !== run.summary) {
      const live: LiveEvent = { kind, time: new Date().toISOString(), text: run.summary };
      await stream.writeSSE({ data: JSON.stringify(live) });
      told = run.summary;
    }
    await stream.sleep(pollMs);
  }
}

/** The states that the log may have no line for. */
const standstills: Partial<Record<RunSummary["state"], LiveEvent["kind"]>> = {
  waiting: "waiting",
  interrupted: "error",
};

function describe(event: RunEvent): [LiveEvent["kind"], string] {
  switch (event.type) {
    case "start":
    case "resume":
      return ["phase", `Run ${event.id} ${event.type}s.`];
    case "thinking":
      return ["thinking", "Asks its model."];
    case "model":
      return ["thinking", `${event.model ?? "The model"} answered in ${count(event.output, "token")}.`];
    case "spawn":
      return ["thinking", `${event.task} ${someOf(event.files)}`.trim()];
    case "tool":
      return ["acting", `${event.tool} ${someOf(event.paths)}`.trim()];
    case "launch":
      return ["acting", `Runs ${event.program}: ${event.purpose}`];
    case "skill":
      return ["acting", `Reads ${event.file} of the skill ${event.skill}.`];
    case "skill-index":
      return ["notice", `Is offered ${count(event.skills.length, "skill")}.`];
    case "refusal":
      return ["refusal", event.reason];
    case "plan":
      return ["phase", event.message];
    case "announcement":
      return ["phase", event.summary];
    case "verdict":
      return ["phase", `Attempt ${event.attempt}: ${event.status}. ${event.summary}`];
    case "phase":
      return ["phase", `${event.phase}: ${event.status}. ${event.summary}`.trim()];
    case "end":
      return [event.status === "error" ? "error" : "done", event.summary];
    default:
      return ["notice", event.message];
  }
}
