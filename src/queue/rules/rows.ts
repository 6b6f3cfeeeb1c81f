import { UsageError } from "../../run/errors.ts";
import type { Sql, Value } from "../store.ts";
import type { Task, TaskStatus, Transition } from "../types.ts";

export type TaskRow = {
  id: string;
  position: number;
  priority: number;
  parent: string | null;
  subtasks: number;
  /** A `Spec`, as JSON. */
  spec: string;
  status: TaskStatus;
  reason: string;
  /** Of a blocked task: what happened at the start of the chain. */
  cause: string | null;
  runs: number;
  failures: number;
  deaths: number;
  /** 1 if its last run was cut short. */
  orphaned: number;
  worker: string | null;
  token: string | null;
  lease_end: number | null;
  /** 1 while it is in the line. */
  offered: number;
  /** The busy path behind which it was set aside. */
  held_by: string | null;
  /** The number of its latest transition. */
  last_seq: number;
  added_at: number;
  updated_at: number;
};

export type TransitionRow = {
  seq: number;
  id: string;
  at: number;
  was: TaskStatus | null;
  status: TaskStatus;
  reason: string;
  worker: string | null;
};

type Spec = Omit<Task, "status" | "reason" | "runs" | "worker" | "addedAt" | "updatedAt">;

export function specOf(row: TaskRow): Spec {
  return JSON.parse(row.spec) as Spec;
}

export function toTask(row: TaskRow): Task {
  const { status, reason, runs, worker } = row;
  const [addedAt, updatedAt] = [isoTime(row.added_at), isoTime(row.updated_at)];
  return { ...specOf(row), status, reason, runs, ...(worker ? { worker } : {}), addedAt, updatedAt };
}

export function toTransition({ at, id, was, status, reason, worker }: TransitionRow): Transition {
  return { time: isoTime(at), task_id: id, from: was, to: status, reason, ...(worker ? { worker } : {}) };
}

export async function findRow(sql: Sql, id: string): Promise<TaskRow | undefined> {
  return (await sql.query<TaskRow>("SELECT * FROM queue_tasks WHERE id = $1", [storable(id)]))[0];
}

export async function getRow(sql: Sql, id: string): Promise<TaskRow> {
  const row = await findRow(sql, id);
  if (!row) throw new UsageError(`No task is called "${id}". See \`xiyou tasks list\`.`);
  return row;
}

export async function updateRow(sql: Sql, row: TaskRow, changes: Partial<TaskRow>): Promise<void> {
  const changed = Object.entries(changes).filter(([column, value]) => row[column as keyof TaskRow] !== value);
  if (changed.length === 0) return;
  const columns = changed.map(([column], index) => `${column} = $${index + 2}`).join(", ");
  await sql.query(`UPDATE queue_tasks SET ${columns} WHERE id = $1`, [
    row.id,
    ...changed.map(([, value]) => storable(value)),
  ]);
  Object.assign(row, changes);
}

export async function insertRows(sql: Sql, table: string, rows: Record<string, Value>[]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  for (const some of inBatches(rows)) {
    const tuples = some.map((_, index) => `(${placeholders(columns.length, index * columns.length)})`);
    const values = some.flatMap((row) => columns.map((column) => storable(row[column] ?? null)));
    await sql.query(`INSERT INTO ${table} (${columns.join(", ")}) VALUES ${tuples.join(", ")}`, values);
  }
}

/** Few enough for one statement. */
export function inBatches<Item>(items: Item[], size: number = 100): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}

export function placeholders(amount: number, after: number = 0): string {
  return Array.from({ length: amount }, (_, index) => `$${after + index + 1}`).join(", ");
}

/** A reason may quote a program's output, and PostgreSQL's text cannot hold NUL. */
export function storable(value: Value): Value {
  return typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value;
}

function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
