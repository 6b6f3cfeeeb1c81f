import { randomUUID } from "node:crypto";
import { count } from "../../run/words.ts";
import type { Claim, Ending } from "../types.ts";
import { type Change, pathsOf } from "./change.ts";
import { findRow, getRow, insertRows, specOf, type TaskRow, toTask, updateRow } from "./rows.ts";

/** A worker may die of anything, so deaths are not retries. After this many, the task is the likely cause. */
export const maxDeaths: number = 5;
/** Keeps a transaction short enough for other workers' heartbeats. */
const maxSetAside = 100;

/** "again" when it only got as far as setting busy tasks aside. */
export async function claimTask(
  change: Change,
  worker: string,
  leaseMs: number,
  only?: string,
): Promise<Claim | undefined | "again"> {
  const { sql } = change;
  const running = await endLapsedClaims(change);
  const busy = running.flatMap((row) => pathsOf(row).map((path) => ({ path, id: row.id })));
  for (let tried = 0; tried < maxSetAside; tried++) {
    const id = only ?? (await sql.take());
    if (id === undefined) return undefined;
    const row = await getRow(sql, id);
    if (only === undefined) await updateRow(sql, row, { offered: 0 });
    if (row.status !== "ready") return only === undefined ? "again" : undefined;
    const paths = pathsOf(row);
    const clash = busy.find(({ path }) => paths.some((own) => own.startsWith(path) || path.startsWith(own)));
    if (!clash) return start(change, row, worker, leaseMs);
    if (only !== undefined) return undefined;

    const earlier = row.held_by;
    const reason = `Waits its turn at ${clash.path.slice(1, -1) || "the whole project"}.`;
    await updateRow(sql, row, { held_by: clash.path, reason });
    if (earlier !== null) await change.wakeNext(earlier);
  }
  return "again";
}

/** A lease that has lapsed can still be renewed, as after an outage, unless another claim came first. */
export async function renewClaim({ sql }: Change, claim: Claim, leaseMs: number): Promise<boolean> {
  const row = await findRow(sql, claim.task.task_id);
  if (row?.token !== claim.token) return false;
  await updateRow(sql, row, { lease_end: sql.now + leaseMs });
  return true;
}

export async function finishClaim(change: Change, claim: Claim, ending: Ending): Promise<boolean> {
  const { sql } = change;
  const { outcome, reason, files } = ending;
  const row = await findRow(sql, claim.task.task_id);
  if (row?.token !== claim.token) return false;
  // An earlier attempt's patch must not pass for the result of this one.
  if (files || outcome === "delivered") await sql.query("DELETE FROM queue_files WHERE id = $1", [row.id]);
  for (const [name, content] of Object.entries(files ?? {}))
    await insertRows(sql, "queue_files", [{ id: row.id, name, content }]);

  const spec = specOf(row);
  if (outcome === "released") await change.move(row, { status: "ready", reason, orphaned: 1 });
  else if (outcome === "awaiting-approval")
    await change.move(row, { status: outcome, reason, spec: JSON.stringify({ ...spec, approval: [reason] }) });
  else if (outcome !== "retry") await change.move(row, { status: outcome, reason });
  else {
    const failures = row.failures + 1;
    const [status, summary] =
      failures > spec.max_retries
        ? (["needs-human", `No retry is left after ${count(failures, "attempt")}.`] as const)
        : (["ready", `Retry ${failures} of ${spec.max_retries}.`] as const);
    await change.move(row, { status, reason: `${summary} ${reason}`, failures });
  }
  return true;
}

async function start(change: Change, row: TaskRow, worker: string, leaseMs: number): Promise<Claim> {
  const token = randomUUID();
  const isTakenOver = row.orphaned === 1;
  await change.move(row, {
    status: "running",
    reason: `${isTakenOver ? "Taken over" : "Claimed"} by ${worker}.`,
    worker,
    token,
    lease_end: change.sql.now + leaseMs,
    runs: row.runs + 1,
    orphaned: 0,
  });
  return { task: toTask(row), token, isTakenOver };
}

/** Returns the tasks that are still running. */
async function endLapsedClaims(change: Change): Promise<TaskRow[]> {
  const rows = await change.running();
  for (const row of rows.filter(({ lease_end }) => (lease_end ?? 0) <= change.sql.now)) {
    const deaths = row.deaths + 1;
    const [status, reason] =
      deaths < maxDeaths
        ? (["ready", `The lease of ${row.worker} ran out.`] as const)
        : (["needs-human", `${deaths} workers died while running it.`] as const);
    await change.move(row, { status, reason, deaths, orphaned: 1 });
  }
  await change.settle();
  return rows.filter(({ status }) => status === "running");
}
