import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Sql, Store, Transaction, Value } from "../store.ts";
import { Connection, type Session, schema } from "./connection.ts";
import { lineOn, setUpLine } from "./line.ts";

/** The queue's store for many machines. */
export async function openPostgresStore(url: string): Promise<Store> {
  const connection = new Connection(url);
  await connection.alone(setUp).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  return {
    bytesType: "BYTEA",
    query: (text, values) => connection.use((session) => sqlOn(session).query(text, values)),
    transaction: transactionsOn(connection),
    carry: async (claim, places) => (await import("./carry.ts")).carry(connection, claim, places),
    close: () => connection.close(),
  };
}

async function setUp(session: Session): Promise<void> {
  const { rows } = await session.query("SELECT WHERE to_regclass('receipts') IS NOT NULL");
  if (rows.length > 0) return;
  await setUpLine(session);
  await session.query(`
    CREATE SCHEMA IF NOT EXISTS ${schema};
    CREATE TABLE receipts (sender UUID PRIMARY KEY, serial BIGINT NOT NULL, written TIMESTAMPTZ NOT NULL)`);
}

/**
 * A connection can break between a commit and its answer. So each transaction leaves a receipt,
 * and one that is tried again looks for it first.
 */
function transactionsOn(connection: Connection): Store["transaction"] {
  const [sender, inTurn] = [randomUUID(), pLimit(1)];
  let serial = 0;
  return <Result>(work: (transaction: Transaction) => Promise<Result>) =>
    inTurn(() => {
      const receipt = [sender, ++serial];
      let done: { result: Result } | undefined;
      return connection.transaction(async (session) => {
        const { rows } = await session.query<{ now: number }>(lockThenClock);
        if (done && (await session.query(findReceipt, receipt)).rows.length > 0) return done.result;
        if (serial === 1) await session.query("DELETE FROM receipts WHERE written < now() - interval '1 day'");
        done = { result: await work({ ...sqlOn(session), ...lineOn(session), now: Number(rows[0]?.now) }) };
        await session.query(leaveReceipt, receipt);
        return done.result;
      });
    });
}

const lockThenClock: string = `SELECT (extract(epoch FROM clock_timestamp()) * 1000)::BIGINT AS now
  FROM pg_advisory_xact_lock(hashtext('xiyou queue'))`;
const findReceipt: string = "SELECT FROM receipts WHERE sender = $1 AND serial = $2";
const leaveReceipt: string = `INSERT INTO receipts VALUES ($1, $2, now())
  ON CONFLICT (sender) DO UPDATE SET serial = $2, written = now()`;

function sqlOn(session: Session): Sql {
  return { query: async <Row>(text: string, values?: Value[]) => (await session.query<Row>(text, values)).rows };
}
