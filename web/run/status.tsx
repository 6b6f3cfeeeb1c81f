import type { VNode } from "preact";
import type { RunSummary } from "../../src/web/api.ts";
import { Status } from "../ui/status.tsx";

export function RunStatus({ run }: { run: RunSummary }): VNode {
  if (run.state === "waiting") return <Status status={run.approval ? "awaiting-approval" : "question"} tone="warn" />;
  return <Status status={run.state === "finished" ? (run.status ?? run.state) : run.state} />;
}
