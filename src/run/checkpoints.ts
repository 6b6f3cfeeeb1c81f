import { join } from "node:path";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import Database from "libsql";

/** A run's own checkpoints, so that two runs share no database. The caller closes `db`. */
export function openCheckpoints(stateFolder: string): SqliteSaver {
  const database = new Database(join(stateFolder, "checkpoints.sqlite"));
  // With a write-ahead log this survives a killed process, without waiting for the disk at each step.
  database.exec("PRAGMA synchronous = NORMAL");
  return new SqliteSaver(database);
}
