import type { TransitionLog } from "../log.ts";
import type { Store } from "../store.ts";
import type { Claim, Ending, NewTask, Queue, Task, TaskStatus, Transition } from "../types.ts";
import { addTasks } from "./add.ts";
import { Change } from "./change.ts";
import { claimTask, finishClaim, renewClaim } from "./claims.ts";
import { approveTask, cancelTask, retryTask } from "./decisions.ts";
import { getRow, placeholders, storable, type TaskRow, type TransitionRow, toTask, toTransition } from "./rows.ts";

/** The rules of scheduling, over either database. */
export class StoredQueue implements Queue {
  readonly carry: Queue["carry"];

  private isLogBehind = false;

  constructor(
    private readonly store: Store,
    private readonly log: TransitionLog,
  ) {
    this.carry = store.carry;
  }

  async add(tasks: NewTask[]): Promise<Task[]> {
    return (await this.write((change) => addTasks(change, tasks))).map(toTask);
  }

  async claim(worker: string, leaseMs: number, only?: string): Promise<Claim | undefined> {
    for (;;) {
      const claim = await this.write((change) => claimTask(change, worker, leaseMs, only));
      if (claim !== "again") return claim;
    }
  }

  heartbeat(claim: Claim, leaseMs: number): Promise<boolean> {
    return this.write((change) => renewClaim(change, claim, leaseMs));
  }

  finish(claim: Claim, ending: Ending): Promise<boolean> {
    return this.write((change) => finishClaim(change, claim, ending));
  }

  expire(worker: string): Promise<void> {
    return this.write(async ({ sql }) => {
      await sql.query("UPDATE queue_tasks SET lease_end = 0 WHERE status = 'running' AND worker = $1", [worker]);
    });
  }

  retry(id: string): Promise<Task> {
    return this.decide(id, retryTask);
  }

  cancel(id: string): Promise<Task> {
    return this.decide(id, cancelTask);
  }

  approve(id: string, by: string): Promise<Task> {
    return this.decide(id, (change, row) => approveTask(change, row, by));
  }

  async list({ status, limit }: { status?: TaskStatus[]; limit?: number } = {}): Promise<Task[]> {
    if (status?.length === 0) return [];
    const values = [limit ?? 2 ** 31 - 1, ...(status ?? [])];
    const where = status ? `WHERE status IN (${placeholders(status.length, 1)})` : "";
    const text = `SELECT * FROM queue_tasks ${where} ORDER BY position LIMIT $1`;
    return (await this.store.query<TaskRow>(text, values)).map(toTask);
  }

  async get(id: string): Promise<Task> {
    return toTask(await getRow(this.store, id));
  }

  async ancestors(id: string): Promise<Task[]> {
    await this.get(id);
    const rows = await this.store.query<TaskRow>(
      `WITH RECURSIVE above (id) AS (
         SELECT needed FROM queue_needs WHERE id = $1
         UNION SELECT needed FROM queue_needs JOIN above ON queue_needs.id = above.id)
       SELECT * FROM queue_tasks WHERE id IN (SELECT id FROM above) ORDER BY status <> 'delivered', last_seq`,
      [id],
    );
    return rows.map(toTask);
  }

  async file(id: string, name: string): Promise<Uint8Array | undefined> {
    await this.get(id);
    const text = "SELECT content FROM queue_files WHERE id = $1 AND name = $2";
    const [row] = await this.store.query<{ content: Uint8Array }>(text, [id, storable(name)]);
    return row && new Uint8Array(row.content);
  }

  async transitions(id?: string): Promise<Transition[]> {
    const [where, values] = id === undefined ? ["", []] : ["WHERE id = $1", [storable(id)]];
    const rows = await this.store.query<TransitionRow>(`SELECT * FROM queue_transitions ${where} ORDER BY seq`, values);
    return rows.map(toTransition);
  }

  async counts(): Promise<Partial<Record<TaskStatus, number>>> {
    const rows = await this.store.query<{ status: TaskStatus; amount: number }>(
      "SELECT status, CAST(COUNT(*) AS INTEGER) AS amount FROM queue_tasks GROUP BY status",
    );
    return Object.fromEntries(rows.map(({ status, amount }) => [status, amount]));
  }

  async close(): Promise<void> {
    try {
      if (this.isLogBehind) await this.log.catchUp();
    } finally {
      await this.store.close();
    }
  }

  private decide(id: string, decision: (change: Change, row: TaskRow) => Promise<void>): Promise<Task> {
    return this.write(async (change) => {
      await decision(change, await getRow(change.sql, id));
      await change.settle();
      return toTask(await getRow(change.sql, id));
    });
  }

  private async write<Result>(work: (change: Change) => Promise<Result>): Promise<Result> {
    const { result, hasMoved } = await this.store.transaction(async (sql) => {
      const change = new Change(sql);
      const result = await work(change);
      await change.end();
      return { result, hasMoved: change.transitions.length > 0 };
    });
    // The change is committed, so its caller must hear of it. If the log still fails at `close`, that throws.
    if (hasMoved || this.isLogBehind)
      this.isLogBehind = await this.log.catchUp().then(
        () => false,
        () => true,
      );
    return result;
  }
}
