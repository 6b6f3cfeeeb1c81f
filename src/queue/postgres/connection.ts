import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { QueueOutage, UsageError } from "../../run/errors.ts";

/** The schema of xiyou's own tables and of the checkpoints. */
export const schema: string = "xiyou";

/** One connection, in the shape of the `pg` client's own call. */
export interface Session {
  query<Row>(text: string, values?: unknown[]): Promise<{ rows: Row[] }>;
}

/** How long to wait for the server, in milliseconds. At first its silence may mean a wrong URL, so that wait is short. */
const patience = { atFirst: 3000, later: 15 * 60_000, longestPause: 2000 };

/** The SQLSTATEs of a connection that broke, a server that stops or starts or is full, and a deadlock. */
const passingStates: RegExp = /^(08...|57P0[1235]|53300|25P03|40P01)$/;

const settings: string[] = [
  `search_path = ${schema}`,
  // A machine that freezes in a transaction must not keep its locks from the others.
  "idle_in_transaction_session_timeout = '30s'",
  // The queries go by key, but on tables too new to have statistics the planner would read them whole.
  ...["enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit"].map((name) => `${name} = off`),
];

/** The server is out of reach for now. Whatever was not committed is undone. */
class Outage extends Error {}

/** A pool of connections whose work outlasts a restart of the server. */
export class Connection {
  readonly pool: pg.Pool;
  private hasConnected: boolean = false;

  constructor(url: string) {
    checkUrl(url);
    const types = new pg.TypeOverrides();
    types.setTypeParser(pg.types.builtins.INT8, Number);
    this.pool = new pg.Pool({
      connectionString: url,
      application_name: "xiyou",
      max: 4,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      types,
      onConnect: (client) => {
        // The next query reports the loss. Without a listener it would end the process.
        client.on("error", () => undefined);
        return client.query(settings.map((setting) => `SET ${setting}`).join("; "));
      },
    });
    this.pool.on("error", () => undefined);
  }

  /** Runs `work` on one connection, and from the start on another if that one is lost. */
  use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.persist(async () => {
      const client = await this.connect();
      const query = (text: string, values?: unknown[]): Promise<{ rows: never[] }> =>
        client.query<never>(text, values).catch(rethrow);
      try {
        const result = await work({ query });
        client.release();
        return result;
      } catch (error) {
        // Closing it ends its transaction and frees its locks, whatever state they were left in.
        client.release(true);
        throw error;
      }
    });
  }

  transaction<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.use(async (session) => {
      await session.query("BEGIN ISOLATION LEVEL READ COMMITTED");
      const result = await work(session);
      await session.query("COMMIT");
      return result;
    });
  }

  /** For making tables, which several machines may try at once. */
  alone(work: (session: Session) => Promise<void>): Promise<void> {
    return this.use(async (session) => {
      await session.query("SELECT pg_advisory_lock(hashtext('xiyou schema'))");
      await work(session);
      await session.query("SELECT pg_advisory_unlock(hashtext('xiyou schema'))");
    });
  }

  async close(): Promise<void> {
    if (!this.pool.ending) await this.pool.end();
  }

  private async connect(): Promise<pg.PoolClient> {
    try {
      const client = await this.pool.connect();
      this.hasConnected = true;
      return client;
    } catch (thrown) {
      const error = thrown as Error;
      const mayPass =
        error instanceof pg.DatabaseError
          ? passingStates.test(codeOf(error))
          : this.hasConnected ||
            /^E(CONNRE|NOENT|PIPE)|^Connection terminated unexp/.test(codeOf(error) || error.message);
      throw mayPass ? new Outage(describe(error)) : new UsageError(cannotConnect(describe(error)));
    }
  }

  private async persist<Result>(attempt: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    for (let pause = 50; ; pause = Math.min(2 * pause, patience.longestPause)) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof Outage)) throw error;
        const limit = this.hasConnected ? patience.later : patience.atFirst;
        if (this.pool.ending || performance.now() - began > limit) throw new QueueOutage(cannotConnect(error.message));
        await sleep(pause * (0.5 + Math.random() / 2));
      }
    }
  }
}

/** No message repeats the URL, since it may hold a password. */
function checkUrl(url: string): void {
  // Otherwise part of the password would be read as a host or a database, and be named in an error.
  if (/^\w+:\/\/[^/?#]*[/?#].*@/s.test(url))
    throw new UsageError("In the queue's URL, percent-encode each / ? # and @ of the user's name and password.");
}

function rethrow(error: Error): never {
  if (!(error instanceof pg.DatabaseError)) throw error instanceof TypeError ? error : new Outage(describe(error));
  if (passingStates.test(codeOf(error))) throw new Outage(error.message);
  if (error.code === "42501") throw new UsageError(`The queue's PostgreSQL user lacks a right: ${error.message}.`);
  throw error;
}

function codeOf(error: Error): string {
  return (error as { code?: string }).code ?? "";
}

function describe(error: Error): string {
  if (/client password must be/.test(error.message)) return "the server asks for a password, and none was given";
  return error.message || codeOf(error);
}

function cannotConnect(reason: string): string {
  return `Cannot connect to the queue's PostgreSQL: ${reason}. Check --queue-url or XIYOU_QUEUE_URL.`;
}
