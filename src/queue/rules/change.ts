import { posix } from "node:path";
import type { Transaction } from "../store.ts";
import type { TaskStatus } from "../types.ts";
import { getRow, insertRows, specOf, type TaskRow, type TransitionRow, updateRow } from "./rows.ts";
import { hindrance, type Standing, standing, unstarted } from "./standing.ts";

type Move = Partial<TaskRow> & Pick<TaskRow, "status" | "reason">;

/** One transaction's changes of status. Each goes through `move`, which keeps the log, the line and dependants true. */
export class Change {
  readonly transitions: TransitionRow[] = [];
  private lastSeq?: number;
  /** Tasks whose needs have changed. */
  private readonly unsettled = new Set<string>();
  private readonly freedPaths = new Set<string>();

  constructor(readonly sql: Transaction) {}

  async move(row: TaskRow, move: Move): Promise<void> {
    const was = { ...row };
    const changes: Partial<TaskRow> = { cause: null, token: null, lease_end: null, ...move, updated_at: this.sql.now };
    if (move.status !== was.status) {
      const worker = move.status === "running" || was.status === "running" ? (move.worker ?? was.worker) : null;
      changes.last_seq = await this.record({ ...row, ...move, worker }, was.status);
      changes.offered = Number(move.status === "ready");
      changes.held_by = null;
      if (was.offered) await this.sql.withdraw(row.id);
      if (changes.offered) await this.sql.offer([offerOf(row)]);
      if (was.held_by !== null) this.freedPaths.add(was.held_by);
      if (was.status === "running") for (const path of pathsOf(row)) this.freedPaths.add(path);
    }
    await updateRow(this.sql, row, changes);

    const now = hindrance(row.status);
    if (now === 1 && hindrance(was.status) === 1) return;
    await this.sql.query("UPDATE queue_needs SET hindrance = $2 WHERE needed = $1", [row.id, now]);
    const dependants = await this.sql.query<{ id: string }>("SELECT id FROM queue_needs WHERE needed = $1", [row.id]);
    for (const { id } of dependants) this.unsettled.add(id);
  }

  async standing(row: TaskRow): Promise<Standing> {
    const [worst] = await this.sql.query<{ needed: string }>(
      "SELECT needed FROM queue_needs WHERE id = $1 AND hindrance > 0 ORDER BY hindrance DESC, needed LIMIT 1",
      [row.id],
    );
    return standing(row, worst && (await getRow(this.sql, worst.needed)));
  }

  /** Logs that a task got its status, and returns the line's number. */
  async record({ id, status, reason, worker }: TaskRow, was: TaskStatus | null): Promise<number> {
    this.lastSeq ??= await this.highest("seq", "queue_transitions");
    this.transitions.push({ seq: ++this.lastSeq, id, at: this.sql.now, was, status, reason, worker });
    return this.lastSeq;
  }

  async highest(column: string, table: string): Promise<number> {
    const [row] = await this.sql.query<{ highest: number | null }>(`SELECT MAX(${column}) AS highest FROM ${table}`);
    return row?.highest ?? 0;
  }

  running(): Promise<TaskRow[]> {
    return this.sql.query<TaskRow>("SELECT * FROM queue_tasks WHERE status = 'running' ORDER BY position");
  }

  /**
   * Of the tasks set aside behind a path, only the first returns to the line; when it leaves again, the next does.
   * So ten thousand tasks on one file cost a claim no more than ten do.
   */
  async wakeNext(path: string): Promise<void> {
    const [first] = await this.sql.query<TaskRow>(
      "SELECT * FROM queue_tasks WHERE held_by = $1 ORDER BY priority, position LIMIT 1",
      [path],
    );
    if (!first || first.offered || (await this.running()).some((row) => pathsOf(row).includes(path))) return;
    await this.sql.offer([offerOf(first)]);
    await updateRow(this.sql, first, { offered: 1, reason: "Ready for a worker." });
  }

  /** Carries the moves so far to the tasks that they affect. */
  async settle(): Promise<void> {
    for (const id of this.unsettled) {
      this.unsettled.delete(id);
      const row = await getRow(this.sql, id);
      if (!unstarted.includes(row.status)) continue;
      const next = await this.standing(row);
      if (next.status !== row.status || next.reason !== row.reason) await this.move(row, next);
    }
    for (const path of this.freedPaths) await this.wakeNext(path);
    this.freedPaths.clear();
  }

  async end(): Promise<void> {
    await this.settle();
    await insertRows(this.sql, "queue_transitions", this.transitions);
  }
}

export function offerOf({ id, priority, position }: TaskRow): Pick<TaskRow, "id" | "priority" | "position"> {
  return { id, priority, position };
}

/** Each with a slash at both ends, so that a folder is a prefix of just what it holds. The project is "/". */
export function pathsOf(row: TaskRow): string[] {
  return specOf(row).files.map((file) => posix.normalize(`/${file}/`));
}
