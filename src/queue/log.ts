import { appendFileSync, closeSync, fstatSync, ftruncateSync, openSync, readSync } from "node:fs";
import { type TransitionRow, toTransition } from "./rules/rows.ts";
import type { Sql, Store } from "./store.ts";

const linesAtOnce = 5000;

/**
 * The database's transitions, copied to a JSONL file. Each line is numbered, so the file itself says where
 * to go on from: whenever a process is killed, the next one neither skips a line nor repeats one.
 */
export class TransitionLog {
  constructor(
    private readonly path: string,
    private readonly store: Store,
    private readonly queueId: string,
  ) {}

  /** The transaction is only the lock on the file: what is copied was committed before. */
  async catchUp(): Promise<void> {
    const file = openSync(this.path, "a+");
    try {
      while ((await this.store.transaction((sql) => this.copySome(sql, file))) === linesAtOnce);
    } finally {
      closeSync(file);
    }
  }

  private async copySome(sql: Sql, file: number): Promise<number> {
    const last = this.lastNumber(file);
    // The numbers have no gaps. Given a LIMIT instead of both bounds, PostgreSQL may read the whole table.
    const rows = await sql.query<TransitionRow>(
      "SELECT * FROM queue_transitions WHERE seq > $1 AND seq <= $2 ORDER BY seq",
      [last, last + linesAtOnce],
    );
    const lines = rows.map((row) => `${JSON.stringify({ ...toTransition(row), queue: this.queueId, seq: row.seq })}\n`);
    appendFileSync(file, lines.join(""));
    return rows.length;
  }

  /** Also drops a line that a kill cut short. The file may hold lines of another queue that the project used. */
  private lastNumber(file: number): number {
    const ending = new RegExp(`"queue":"${this.queueId}","seq":(\\d+)}\\r?\\n`, "g");
    for (let length = 4096; ; length *= 8) {
      const { size } = fstatSync(file);
      const start = Math.max(0, size - length);
      const tail = Buffer.alloc(size - start);
      readSync(file, tail, 0, tail.length, start);
      const last = [...tail.toString().matchAll(ending)].at(-1);
      if (!last && start > 0) continue;
      const whole = start + tail.lastIndexOf("\n") + 1;
      if (whole < size) ftruncateSync(file, whole);
      return Number(last?.[1] ?? 0);
    }
  }
}
