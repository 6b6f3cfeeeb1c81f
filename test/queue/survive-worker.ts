// A worker whose work is a short sleep. It tells of each claim, and of each delivery that the queue accepted.
import { writeSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openQueue } from "../../src/queue/index.ts";

const [root = "", url = ""] = process.argv.slice(2);
process.on("disconnect", () => process.exit());
const queue = await openQueue({ root, url });
for (;;) {
  const claim = await queue.claim(`w${process.pid}`, 1500);
  if (claim) writeSync(1, "claimed\n");
  await sleep(claim ? Math.random() * 20 : 30);
  if (!claim) continue;
  const files = { "changes.patch": Buffer.from(claim.token) };
  if (await queue.finish(claim, { outcome: "delivered", reason: "Done.", files }))
    writeSync(1, `delivered ${claim.task.task_id} ${claim.token}\n`);
}
