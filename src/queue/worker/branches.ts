import type { Acceptance } from "../../goal/acceptance/index.ts";
import type { GoalRecord } from "../../goal/types.ts";
import { refuseNewer } from "../../run/formats.ts";
import type { Queue } from "../types.ts";
import type { Delivery } from "./patches.ts";

/** A delivery that no other one started from, with the tests that it was delivered on. */
export interface Branch {
  id: string;
  /** Only `develop` has one. The other workflows keep behaviour. */
  acceptance?: Acceptance;
  passed: string[];
}

/** The lines of work that meet for the first time in these deliveries. A single line has none. */
export async function branchesOf(queue: Queue, deliveries: Delivery[]): Promise<Branch[]> {
  const tips = new Set(deliveries.map(({ id }) => id).reverse());
  for (const id of tips) if (tips.size > 1) for (const { task_id } of await queue.ancestors(id)) tips.delete(task_id);
  if (tips.size < 2) return [];
  const branches = [...tips].reverse().map(async (id): Promise<Branch> => {
    const bytes = await queue.file(id, "result.json");
    const record = bytes ? (JSON.parse(Buffer.from(bytes).toString()) as GoalRecord) : undefined;
    refuseNewer(`The result.json of task ${id}`, record?.formatVersion);
    if (record?.workflow !== "develop") return { id, passed: [] };
    const { testCommand, testFiles } = record.agreement.terms;
    const passed = record.final.tests.filter(({ outcome }) => outcome === "passed").map((test) => test.id);
    const flickering = record.baseline.flickering ?? [];
    return { id, acceptance: { testCommand, testFiles }, passed: passed.filter((test) => !flickering.includes(test)) };
  });
  return Promise.all(branches);
}
