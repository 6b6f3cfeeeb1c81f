import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { CapReached, ModelError } from "../../agents/models/errors.ts";
import { OpenQuestion } from "../../goal/clarify-open.ts";
import { NeedsMind, QueueOutage, UsageError } from "../../run/errors.ts";
import { filesUnder } from "../../run/files.ts";
import { explained, MachineFault } from "../../run/machine-faults.ts";
import { storedFiles } from "../../run/runs.ts";
import type { Ending } from "../types.ts";
import { Conflict } from "./patches.ts";
import type { AnyRecord } from "./request.ts";

export class AwaitsApproval extends UsageError {}

const nothingFails: string =
  "No test fails yet, so nothing was built. Add a test that fails until the task is done, then retry it.";

export async function endingOfRecord({ workflow, status, summary, workDir }: AnyRecord): Promise<Ending> {
  const artifacts = (await filesUnder(join(workDir, "artifacts"))).map((path) => relative(workDir, path));
  const names = [...storedFiles, ...artifacts];
  const present = names.filter((name) => existsSync(join(workDir, name)));
  const files = Object.fromEntries(present.map((name) => [name, readFileSync(join(workDir, name))]));
  // A refactor may rightly find nothing to change. A goal that changed nothing was not reached.
  if (status === "unchanged" && workflow === "develop") return { outcome: "needs-human", reason: nothingFails, files };
  if (status === "unchanged" && workflow === "optimize") return { outcome: "needs-human", reason: summary, files };
  if (status === "delivered" || status === "unchanged")
    return { outcome: "delivered", reason: summary, files: { "changes.patch": new Uint8Array(), ...files } };
  return { outcome: "retry", reason: `${status}: ${summary}`, files };
}

export function endingOfError(thrown: unknown): Ending {
  const error = explained(thrown);
  // A task's run is taken up by a worker, and never by `xiyou resume`.
  const reason = (error instanceof Error ? error.message : String(error)).replace(/\sFinish the run with: .*/, "");
  if (error instanceof AwaitsApproval) return { outcome: "awaiting-approval", reason };
  if (error instanceof OpenQuestion) {
    const { id, text } = error.question;
    return {
      outcome: "needs-human",
      reason: `Clarify asks: ${text} Answer "${id}" under options.answers, in a new task.`,
    };
  }
  if (error instanceof NeedsMind)
    return { outcome: "needs-human", reason: `${reason} Start such a worker, then retry the task.` };
  if (error instanceof Conflict || error instanceof CapReached) return { outcome: "needs-human", reason };
  if (error instanceof QueueOutage) return { outcome: "released", reason };
  if (error instanceof ModelError || error instanceof MachineFault) return { outcome: "retry", reason };
  if (error instanceof UsageError) return { outcome: "failed", reason };
  return { outcome: "retry", reason: `xiyou failed: ${reason}` };
}
