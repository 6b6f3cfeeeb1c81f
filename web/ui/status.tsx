import type { VNode } from "preact";
import type { Tone } from "../../reports/facts.ts";

const statuses: Record<string, string[]> = {
  good: ["same", "delivered", "passed", "done", "complete"],
  warn: ["unverified", "awaiting-approval", "blocked", "interrupted", "stale", "paused"],
  bad: ["differs", "needs-human", "failed", "error"],
  busy: ["running", "thinking", "acting"],
};

export function toneOf(status: string): string {
  return Object.keys(statuses).find((tone) => statuses[tone]?.includes(status)) ?? "plain";
}

export function Status({ status, tone }: { status: string; tone?: Tone | "busy" }): VNode {
  return <span class={`badge ${tone ?? toneOf(status)}`}>{status.replaceAll("-", " ")}</span>;
}
