import { someOf } from "../../src/run/words.ts";
import type { LiveEvent, RunState } from "../../src/web/api.ts";

export interface Lane {
  role: string;
  name: string;
  job: string;
  state: "idle" | "thinking" | "acting" | "done" | "error" | "paused";
  events: LiveEvent[];
  refusals: LiveEvent[];
}

const master: string = "tangseng";

const cast: Record<string, [name: string, job: string]> = {
  tangseng: ["Tang Seng", "plans and accepts"],
  wukong: ["Wukong", "rewrites"],
  bajie: ["Bajie", "attacks the rewrite"],
  shaseng: ["Sha Seng", "measures and archives"],
  reviewer: ["Reviewer", "instructs Wukong"],
  auditor: ["Auditor", "reads what passed"],
};

/** One lane for each role that has taken part, in the order of the cast. What no role said is Tang Seng's. */
export function lanesOf(events: LiveEvent[], runState: RunState): Lane[] {
  const byRole = new Map<string, LiveEvent[]>(Object.keys(cast).map((role) => [role, []]));
  for (const event of events) {
    const role = event.role ?? master;
    if (!byRole.has(role)) byRole.set(role, []);
    byRole.get(role)?.push(event);
  }
  return [...byRole]
    .filter(([, own]) => own.length > 0)
    .map(([role, own]) => {
      const [name, job] = Object.hasOwn(cast, role) ? (cast[role] ?? []) : [];
      const refusals = own.filter(({ kind }) => kind === "refusal");
      return { role, name: name ?? role, job: job ?? "", state: stateOf(own, runState), events: own, refusals };
    });
}

function stateOf(events: LiveEvent[], runState: RunState): Lane["state"] {
  const last = events.at(-1);
  if (last?.kind === "error") return "error";
  // A role may have several tasks at once, and is done when it has announced them all.
  let open = 0;
  for (const { event } of events) {
    if (event?.type === "spawn") open++;
    if (event?.type === "announcement") open--;
  }
  if (last?.event?.type === "announcement" && open <= 0) return last.event.status === "failed" ? "error" : "done";
  if (runState === "finished") return "done";
  if (runState !== "running") return "paused";
  return last?.kind === "acting" ? "acting" : "thinking";
}

/** An event's line, short enough for a lane: the paths of a run's copies are long, and differ only at the end. */
export function briefly({ text, event }: LiveEvent): string {
  const name = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
  if (event?.type === "launch") return text.replace(event.program, () => name(event.program));
  if (event?.type !== "tool") return text;
  return `${event.tool.replaceAll("_", " ")} ${someOf(event.paths.map((path) => `\`${name(path)}\``))}`;
}
