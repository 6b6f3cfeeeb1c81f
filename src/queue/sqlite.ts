import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import pLimit from "p-limit";
import { UsageError } from "../run/errors.ts";
import type { Store, Transaction, Value } from "./store.ts";

const patienceMs = 60_000;

/** A queue in one file, for any number of processes on one machine. */
export async function openSqliteStore(path: string): Promise<Store> {
  // SQLite's own wait for a lock would stop this whole process, with its heartbeats.
  const database = new Database(path, { timeout: 0 });
  const statements = new Map<string, Database.Statement<unknown[]>>();
  const inTurn = pLimit(1);

  async function query<Row>(text: string, values: Value[] = []): Promise<Row[]> {
    const statement = statements.get(text) ?? database.prepare(text.replace(/\$(?=\d)/g, "?"));
    statements.set(text, statement);
    if (/^\s*(SELECT|WITH)/.test(text)) return statement.all(values) as Row[];
    statement.run(values);
    return [];
  }

  async function whenFree<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
    for (const start = performance.now(); ; await sleep(1 + Math.random() * 8)) {
      try {
        return await attempt();
      } catch (error) {
        const { code = "", message } = error as Error & { code?: string };
        if (/^SQLITE_(NOTADB|CORRUPT)/.test(code))
          throw new UsageError(`${path} cannot be read (${message}). Move it away to start an empty queue.`);
        if (!code.startsWith("SQLITE_BUSY")) throw error;
        if (performance.now() - start > patienceMs)
          throw new UsageError(`Another process has kept ${path} locked for a minute.`);
      }
    }
  }

  const begun = (): Transaction => ({
    query,
    now: Date.now(),
    async offer(offers) {
      for (const { id, priority, position } of offers)
        await query("INSERT INTO queue_line VALUES ($1, $2, $3)", [id, priority, position]);
    },
    async withdraw(id) {
      await query("DELETE FROM queue_line WHERE id = $1", [id]);
    },
    async take() {
      const [first] = await query<{ id: string }>("SELECT id FROM queue_line ORDER BY priority, position LIMIT 1");
      if (first) await this.withdraw(first.id);
      return first?.id;
    },
  });

  await whenFree(() =>
    database.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      CREATE TABLE IF NOT EXISTS queue_line (id TEXT PRIMARY KEY, priority INTEGER, position INTEGER) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS queue_line_order ON queue_line (priority, position)`),
  );
  return {
    bytesType: "BLOB",
    query: (text, values) => inTurn(() => whenFree(() => query(text, values))),
    transaction: (work) =>
      inTurn(async () => {
        await whenFree(() => database.exec("BEGIN IMMEDIATE"));
        try {
          const result = await work(begun());
          database.exec("COMMIT");
          return result;
        } finally {
          if (database.inTransaction) database.exec("ROLLBACK");
        }
      }),
    close: () => inTurn(() => void database.close()),
  };
}
