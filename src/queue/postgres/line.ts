import PgBoss from "pg-boss";
import { sha256 } from "../../run/files.ts";
import type { Offer, Transaction } from "../store.ts";
import type { Session } from "./connection.ts";

const bossSchema: string = "xiyou_boss";
const queueName: string = "ready";
const positions: number = 2 ** 29;

/** The line of ready tasks is a pg-boss queue. It runs on the caller's session, and so in the caller's transaction. */
export function lineOn(session: Session): Pick<Transaction, "offer" | "withdraw" | "take"> {
  let failure: unknown;
  const boss = bossOn((text, values) =>
    session.query(text, values).catch((error: unknown) => {
      failure = error;
      throw error;
    }),
  );
  return {
    offer: (offers) => boss.insert(offers.map(jobFor)),
    withdraw: (id) => boss.deleteJob(queueName, jobId(id)),
    async take(): Promise<string | undefined> {
      // A job's start is compared with the time at which the transaction began, which was before it got its lock.
      const [job] = await boss.fetch<{ id: string }>(queueName, { batchSize: 1, ignoreStartAfter: true });
      // pg-boss answers a fetch that failed with an empty list.
      if (failure) throw failure;
      if (job) await boss.deleteJob(queueName, job.id);
      return job?.data.id;
    },
  };
}

export async function setUpLine(session: Session): Promise<void> {
  const boss = bossOn(session.query);
  if (!(await boss.isInstalled())) await session.query(PgBoss.getConstructionPlans(bossSchema));
  await boss.createQueue(queueName);
  // Without it, each fetch sorts all the ready jobs.
  await session.query(
    `CREATE INDEX IF NOT EXISTS job_order ON ${bossSchema}.job (name, priority DESC, created_on, id) WHERE state < 'active'`,
  );
}

/** It is never started: its timers would expire and retry jobs, which is for the queue's rules to decide. */
function bossOn(executeSql: PgBoss.Db["executeSql"]): PgBoss {
  return new PgBoss({ db: { executeSql }, schema: bossSchema });
}

/** pg-boss hands out the highest priority first. Its 32 bits hold both the task's priority and its position. */
function jobFor({ id, priority, position }: Offer): PgBoss.JobInsert {
  return { id: jobId(id), name: queueName, data: { id }, priority: -(priority * positions + (position % positions)) };
}

/** PostgreSQL reads 32 hex digits as a UUID. */
function jobId(taskId: string): string {
  return sha256(taskId).slice(0, 32);
}
