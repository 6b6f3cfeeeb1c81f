import type { Queue } from "./types.ts";

export type Value = string | number | Uint8Array | null;

/** SQL that SQLite and PostgreSQL both take, one statement a call, with `$1` for a value. */
export interface Sql {
  query<Row>(text: string, values?: Value[]): Promise<Row[]>;
}

/** A task's place in the line: the lowest `priority` goes first (P0 is 0), then the lowest `position`. */
export interface Offer {
  id: string;
  priority: number;
  position: number;
}

/** The line of ready tasks changes within the transaction, so it never disagrees with their rows. */
export interface Transaction extends Sql {
  /** The database's clock, in milliseconds since 1970, read once the lock was held. */
  now: number;
  /** A task is never offered while it is in the line. */
  offer(offers: Offer[]): Promise<void>;
  withdraw(id: string): Promise<void>;
  /** Removes the first task from the line, and returns its id. */
  take(): Promise<string | undefined>;
}

/** What a database gives to the queue. It knows no rule of scheduling. */
export interface Store extends Sql {
  bytesType: "BLOB" | "BYTEA";
  /** One at a time, over all processes. A throw rolls it back. `work` may be run again after a rollback. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  carry?: Queue["carry"];
  close(): Promise<void>;
}
