// npm run bench:queue -- [SIZES...] [--queue-url URL]
// npm run bench:queue -- --kill [--tasks 200] [--queue-url URL --restart COMMAND]
import { parseArgs } from "node:util";
import { drainUnderKills } from "./queue/kills.ts";
import { measureOverhead } from "./queue/overhead.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kill: { type: "boolean" },
    tasks: { type: "string", default: "200" },
    "queue-url": { type: "string" },
    restart: { type: "string" },
  },
});
const sizes: number[] = positionals.length > 0 ? positionals.map(Number) : [1000, 10_000];
if (![...sizes, Number(values.tasks)].every((size) => Number.isInteger(size) && size >= 10))
  throw new Error("Give each size as a number of tasks, from 10 up.");

console.log(`Node ${process.version}, ${values["queue-url"] ? "PostgreSQL" : "SQLite"}`);
if (values.kill) await drainUnderKills(Number(values.tasks), values["queue-url"], values.restart);
else await measureOverhead(sizes, values["queue-url"]);
