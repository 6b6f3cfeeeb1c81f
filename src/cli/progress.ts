import type { Listener, RoleName, RunEvent } from "../run/events.ts";
import { someOf } from "../run/words.ts";
import { printable } from "./output.ts";

interface Progress {
  show: Listener;
  /** Leaves the terminal to `work` for as long as it takes. */
  aside<T>(work: () => Promise<T>): Promise<T>;
  close(): void;
}

const titles: Record<RoleName, string> = {
  tangseng: "Tang Seng",
  wukong: "Wukong",
  bajie: "Bajie",
  shaseng: "Sha Seng",
  reviewer: "Reviewer",
  auditor: "Auditor",
};

/** A live line for each role on a terminal, and plain lines anywhere else. */
export async function openProgress(): Promise<Progress> {
  // A terminal with no size, as in a container, cannot be redrawn.
  if (process.stderr.isTTY && process.stderr.columns > 0 && process.env.TERM !== "dumb") return liveProgress();
  return {
    show(event: RunEvent): void {
      const isNews = event.type === "announcement" && !event.isRoutine;
      const line = lastingLine(event) ?? (isNews && byRole(event.role, event.summary));
      if (line) process.stderr.write(`${line}\n`);
    },
    aside: (work) => work(),
    close(): void {},
  };
}

async function liveProgress(): Promise<Progress> {
  const { createLogUpdate } = await import("log-update");
  const update = createLogUpdate(process.stderr, { showCursor: true });
  const rows = new Map<RoleName, { text: string; busy: number }>();
  let frame = 0;
  const draw = (): void => {
    const spinner = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"[frame++ % 10];
    const lines = [...rows].map(([role, row]) => `${row.busy > 0 ? spinner : "✓"} ${byRole(role, row.text)}`);
    if (lines.length > 0) update(lines.join("\n"));
  };
  const setRow = (role: RoleName, text: string, started: number): void => {
    rows.set(role, { text, busy: (rows.get(role)?.busy ?? 0) + started });
  };
  let timer = setInterval(draw, 100);
  return {
    show(event: RunEvent): void {
      if (event.type === "plan") setRow("tangseng", "waiting for the others", 1);
      if (event.type === "tool" && event.tool === "judge") setRow("tangseng", "judging", 0);
      if (event.type === "verdict") setRow("tangseng", "waiting for the others", 0);
      if (event.type === "spawn") setRow(event.role, `${event.task} ${someOf(event.files)}`, 1);
      if (event.type === "announcement") setRow(event.role, event.summary, -1);
      const line = lastingLine(event);
      if (!line) return;
      update.clear();
      process.stderr.write(`${line}\n`);
    },
    aside<T>(work: () => Promise<T>): Promise<T> {
      clearInterval(timer);
      update.clear();
      return work().finally(() => {
        timer = setInterval(draw, 100);
      });
    },
    close(): void {
      clearInterval(timer);
      update.clear();
    },
  };
}

function lastingLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case "notice":
    case "plan":
      return byRole("tangseng", event.message);
    case "warning":
      return printable(`warning: ${event.message}`);
    case "verdict": {
      const attempt = event.files.length > 0 ? `${someOf(event.files)}, attempt` : "Attempt";
      return byRole("tangseng", `${attempt} ${event.attempt}: ${event.status}. ${event.summary}`);
    }
    default:
      return undefined;
  }
}

function byRole(role: RoleName, text: string): string {
  return printable(`${(titles[role] ?? role).padEnd(9)}  ${text}`);
}
