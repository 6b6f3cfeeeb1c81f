import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import type pg from "pg";
import { type Connection, type Session, schema } from "./connection.ts";
import { checkPaths, type Folders, toLocal, toPortable, Unfit } from "./portable.ts";

type Call<Name extends "put" | "putWrites" | "getTuple"> = Parameters<PostgresSaver[Name]>;

interface Keeping {
  /** The run's folders, by its id. */
  foldersOf(thread: string): Folders;
  /** Runs a write in a transaction that holds the claim, and that stores the notes which the write points at. */
  save<Result>(thread: string, write: (session: Session) => Promise<Result>): Promise<Result>;
}

/** LangGraph's checkpointer, with paths that hold on any machine. */
export class TravellingSaver extends PostgresSaver {
  constructor(
    private readonly connection: Connection,
    private readonly keeping: Keeping,
  ) {
    super(connection.pool, undefined, { schema });
  }

  override getTuple(...call: Call<"getTuple">): ReturnType<PostgresSaver["getTuple"]> {
    return this.connection.use((session) => this.on(session, threadOf(call)).getTuple(...call));
  }

  override put(...call: Call<"put">): ReturnType<PostgresSaver["put"]> {
    return this.keeping.save(threadOf(call), (session) => this.on(session, threadOf(call)).put(...call));
  }

  override putWrites(...call: Call<"putWrites">): Promise<void> {
    return this.keeping.save(threadOf(call), (session) => this.on(session, threadOf(call)).putWrites(...call));
  }

  private on(session: Session, thread: string): PostgresSaver {
    const folders = this.keeping.foldersOf(thread);
    return saverOn(session, {
      dumpsTyped: async (value) => {
        const [type, bytes] = await this.serde.dumpsTyped(value);
        return [type, Buffer.from(toPortable(jsonOf(type, bytes), folders))];
      },
      loadsTyped: (type, bytes) => {
        const json = jsonOf(type, bytes);
        checkPaths(json, "checkpoint");
        return this.serde.loadsTyped(type, toLocal(json, folders));
      },
    });
  }
}

/** A checkpointer that works within the caller's transaction, and so neither begins nor ends one. */
export function saverOn(session: Session, serde?: PostgresSaver["serde"]): PostgresSaver {
  const query = async (text: string, values?: unknown[]): Promise<unknown> =>
    ["BEGIN", "COMMIT", "ROLLBACK"].includes(text) ? undefined : session.query(text, values);
  const pool = { query, connect: async () => ({ query, release: () => undefined }) };
  return new PostgresSaver(pool as unknown as pg.Pool, serde, { schema });
}

function threadOf([config]: Call<"put" | "putWrites" | "getTuple">): string {
  return config.configurable?.thread_id;
}

function jsonOf(type: string, bytes: Uint8Array | string): string {
  if (type !== "json") throw new Unfit("a checkpoint holds only JSON");
  return Buffer.from(bytes).toString();
}
