import { randomBytes } from "node:crypto";
import { refuseNewer } from "../../run/formats.ts";
import type { Store } from "../store.ts";

/** The statements that lead to each version. A released entry never changes: a change is one more entry. */
function versions(bytes: Store["bytesType"]): string[][] {
  return [
    [
      `CREATE TABLE queue_tasks (
        id TEXT PRIMARY KEY, position INTEGER NOT NULL UNIQUE, priority INTEGER NOT NULL, parent TEXT,
        subtasks INTEGER NOT NULL, spec TEXT NOT NULL, status TEXT NOT NULL, reason TEXT NOT NULL, cause TEXT,
        runs INTEGER NOT NULL, failures INTEGER NOT NULL, deaths INTEGER NOT NULL, orphaned INTEGER NOT NULL,
        worker TEXT, token TEXT, lease_end DOUBLE PRECISION, offered INTEGER NOT NULL, held_by TEXT,
        last_seq INTEGER NOT NULL, added_at DOUBLE PRECISION NOT NULL, updated_at DOUBLE PRECISION NOT NULL)`,
      "CREATE INDEX queue_tasks_status ON queue_tasks (status, position)",
      "CREATE INDEX queue_tasks_parent ON queue_tasks (parent) WHERE parent IS NOT NULL",
      "CREATE INDEX queue_tasks_held ON queue_tasks (held_by, priority, position) WHERE held_by IS NOT NULL",
      "CREATE TABLE queue_needs (needed TEXT, id TEXT, hindrance INTEGER NOT NULL, PRIMARY KEY (needed, id))",
      "CREATE INDEX queue_needs_worst ON queue_needs (id, hindrance DESC, needed)",
      `CREATE TABLE queue_transitions (
        seq INTEGER PRIMARY KEY, id TEXT NOT NULL, at DOUBLE PRECISION NOT NULL,
        was TEXT, status TEXT NOT NULL, reason TEXT NOT NULL, worker TEXT)`,
      "CREATE INDEX queue_transitions_task ON queue_transitions (id, seq)",
      `CREATE TABLE queue_files (id TEXT, name TEXT, content ${bytes} NOT NULL, PRIMARY KEY (id, name))`,
    ],
  ];
}

/** Brings the tables up to date, and returns the id that tells this queue from others. */
export function migrate(store: Store): Promise<string> {
  const steps = versions(store.bytesType);
  return store.transaction(async (sql) => {
    await sql.query("CREATE TABLE IF NOT EXISTS queue_about (id TEXT NOT NULL, version INTEGER NOT NULL)");
    const [about] = await sql.query<{ id: string; version: number }>("SELECT id, version FROM queue_about");
    const { id, version } = about ?? { id: randomBytes(6).toString("hex"), version: 0 };
    refuseNewer("The queue's database", version, steps.length);
    if (version === steps.length) return id;
    for (const statement of steps.slice(version).flat()) await sql.query(statement);
    await sql.query("DELETE FROM queue_about");
    await sql.query("INSERT INTO queue_about VALUES ($1, $2)", [id, steps.length]);
    return id;
  });
}
