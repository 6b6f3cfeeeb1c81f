import { relative } from "node:path";
import pLimit from "p-limit";
import { withoutUndefined } from "../../run/collections.ts";
import { UsageError } from "../../run/errors.ts";
import { type AnyManifest, saveManifest } from "../../run/manifest.ts";
import { manifestPath } from "../../run/runs.ts";
import { grants } from "../../run/schemas.ts";
import { scratchPath } from "../../run/scratch.ts";
import { markAsMadeHere } from "../../run/work-folder.ts";
import type { Carried, Claim, RunPlaces } from "../types.ts";
import type { Connection, Session } from "./connection.ts";
import { pack, type Stamps, type StoredFile, unpack } from "./luggage.ts";
import { checkPaths, type Folders, toLocal, Unfit } from "./portable.ts";
import { saverOn, TravellingSaver } from "./saver.ts";

/** Keeps a claimed task's checkpoints and its work folder in the database, where any machine can take them up. */
export async function carry(connection: Connection, claim: Claim, { root, workDir }: RunPlaces): Promise<Carried> {
  const { task_id: taskId, workflow } = claim.task;
  await connection.alone(setUp);
  await connection.transaction(forgetFinished);
  const foldersOf = (id: string): Folders => ({ workDir, scratch: scratchPath(id, root), root });
  const inTurn = pLimit(1);
  let stored: Stamps = new Map();

  const holding = <Result>(work: (session: Session) => Promise<Result>): Promise<Result> =>
    connection.transaction(async (session) => {
      // The row's lock keeps the claim from passing to another worker until this has been committed.
      const { rows } = await session.query(holdClaim, [taskId, claim.token]);
      if (rows.length === 0) throw new UsageError(`This worker no longer holds the task ${taskId}.`);
      return work(session);
    });

  const checkpointer = new TravellingSaver(connection, {
    foldersOf,
    save: (thread, write) =>
      inTurn(async () => {
        const { stamps, result } = await holding(async (session) => {
          await session.query("INSERT INTO carried_runs VALUES ($1, $2) ON CONFLICT DO NOTHING", [taskId, thread]);
          return { stamps: await pack(session, taskId, foldersOf(thread), stored), result: await write(session) };
        });
        stored = stamps;
        return result;
      }),
  });

  async function restore(asked: Parameters<Carried["restore"]>[0]): Promise<void> {
    const { rows: files } = await holding((session) =>
      session.query<StoredFile>("SELECT name, data FROM carried_files WHERE task_id = $1", [taskId]),
    );
    const json = files.find(({ name }) => name === relative(workDir, manifestPath(workDir)))?.data.toString();
    if (!json) throw new Unfit("it has no manifest");
    const saved = withoutRights(json, foldersOf);
    const { rows: threads } = await connection.use((session) => session.query(threadsOf, [taskId, saved.id]));
    if (saved.workflow !== workflow || threads.length === 0) throw new Unfit("it is another task's run");
    // The subgraphs' checkpoints are checked here too, so that none is refused halfway through the run.
    for (const { checkpoint_ns } of threads as { checkpoint_ns: string }[])
      await checkpointer.getTuple({ configurable: { thread_id: saved.id, checkpoint_ns } });

    const others = files.filter(({ name }) => name !== relative(workDir, manifestPath(workDir)));
    await unpack(others, foldersOf(saved.id));

    const options = { ...saved.options, cwd: root, ...withoutUndefined(asked.options), workDir };
    await saveManifest({ ...saved, root, workDir, options, models: asked.models } as AnyManifest);
    markAsMadeHere(workDir);
    // A skill goes on from its ledger.
    if (workflow === "skill") await holding((session) => saverOn(session).deleteThread(saved.id));
  }

  return {
    checkpointer,
    restore: (asked) =>
      restore(asked).then(
        () => true,
        (error: unknown) => {
          if (error instanceof Unfit) return false;
          throw error;
        },
      ),
    async forget(): Promise<void> {
      await holding((session) => forget(session, taskId));
      stored = new Map();
    },
  };
}

const holdClaim: string = "SELECT FROM queue_tasks WHERE id = $1 AND token = $2 FOR SHARE";
const threadsOf: string = `SELECT DISTINCT checkpoint_ns FROM checkpoints JOIN carried_runs USING (thread_id)
  WHERE task_id = $1 AND thread_id = $2`;

/** What a run may do on this machine is for this machine's worker to say. */
function withoutRights(json: string, foldersOf: (id: string) => Folders): AnyManifest {
  const dropped = new Set([...Object.keys(grants), "models", "cwd", "workDir"]);
  checkPaths(json, "note");
  const { id } = JSON.parse(json) ?? {};
  if (typeof id !== "string" || !/^[\w-]+$/.test(id)) throw new Unfit("its id is not a run's");
  const saved = JSON.parse(toLocal(json, foldersOf(id))) as AnyManifest;
  const options = Object.entries(saved.options ?? {}).filter(([name]) => !dropped.has(name));
  return { ...saved, options: Object.fromEntries(options) } as AnyManifest;
}

async function setUp(session: Session): Promise<void> {
  await saverOn(session).setup();
  await session.query(`
    CREATE TABLE IF NOT EXISTS carried_runs (task_id TEXT, thread_id TEXT, PRIMARY KEY (task_id, thread_id));
    CREATE TABLE IF NOT EXISTS carried_files (task_id TEXT, name TEXT, data BYTEA NOT NULL, PRIMARY KEY (task_id, name))`);
}

/** A task that is over has its results in the queue, and starts afresh if it is retried. */
async function forgetFinished(session: Session): Promise<void> {
  const { rows } = await session.query<{ id: string }>(`SELECT id FROM queue_tasks
    WHERE id IN (SELECT task_id FROM carried_runs) AND status IN ('delivered', 'cancelled', 'failed', 'needs-human')
    FOR UPDATE SKIP LOCKED`);
  for (const { id } of rows) await forget(session, id);
}

async function forget(session: Session, taskId: string): Promise<void> {
  await session.query("DELETE FROM carried_files WHERE task_id = $1", [taskId]);
  const { rows } = await session.query<{ thread_id: string }>(
    "DELETE FROM carried_runs WHERE task_id = $1 RETURNING thread_id",
    [taskId],
  );
  for (const { thread_id } of rows) await saverOn(session).deleteThread(thread_id);
}
