// Refactor a file, follow the run's events, and verify the result against the original once more.
import { join } from "node:path";
import { refactor, verify } from "xiyou";

const file: string = "src/shop/orders.py";
const run = refactor({ paths: [file], only: ["has_free_item"], budget: "500ms", signal: AbortSignal.timeout(120_000) });
for await (const event of run) {
  if (event.type === "verdict") console.log(`attempt ${event.attempt}: ${event.status}`);
}
const { status, steps, workDir } = await run;
console.log(`${status}: ${steps.map((step) => step.scope).join(", ")}`);

const again = await verify({ before: file, after: join(workDir, "code", file), budget: "500ms" });
console.log(`verify: ${again.status}`);
