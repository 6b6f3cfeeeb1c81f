import { join } from "node:path";
import { SqliteSaver } from "@langchain/langgraph-checkpoint-sqlite";
import Database from "libsql";
import { DamagedFile } from "./errors.ts";

/** A run's own checkpoints, so that two runs share no database. The caller closes `db`. */
function openCheckpoints(stateFolder: string): SqliteSaver {
  const database = new Database(checkpointsPath(stateFolder));
  // With a write-ahead log this survives a killed process, without waiting for the disk at each step.
  database.exec("PRAGMA synchronous = NORMAL");
  return new SqliteSaver(database);
}

/** Does some work with a run's checkpoints, and names their file if it proves to be damaged. */
export async function withCheckpoints<T>(stateFolder: string, work: (saver: SqliteSaver) => Promise<T>): Promise<T> {
  let saver: SqliteSaver | undefined;
  try {
    saver = openCheckpoints(stateFolder);
    return await work(saver);
  } catch (error) {
    const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(String((error as { code?: string } | undefined)?.code));
    throw isDamaged ? new DamagedFile(checkpointsPath(stateFolder)) : error;
  } finally {
    saver?.db.close();
  }
}

function checkpointsPath(stateFolder: string): string {
  return join(stateFolder, "checkpoints.sqlite");
}
