// npm run bench:queue -- [SIZES...] [--postgres]
// npm run bench:queue -- --kill [--tasks 200] [--postgres]
import { parseArgs } from "node:util";
import { startPostgres } from "../test/queue/postgres-server.ts";
import { drainUnderKills } from "./queue/kills.ts";
import { measureOverhead } from "./queue/overhead.ts";
import type { Server } from "./queue/scratch.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kill: { type: "boolean" },
    tasks: { type: "string", default: "200" },
    postgres: { type: "boolean" },
  },
});
const sizes: number[] = positionals.length > 0 ? positionals.map(Number) : [1000, 10_000];
if (![...sizes, Number(values.tasks)].every((size) => Number.isInteger(size) && size >= 10))
  throw new Error("Give each size as a number of tasks, from 10 up.");

console.log(`Node ${process.version}, ${values.postgres ? "PostgreSQL" : "SQLite"}`);
const server: Server | undefined = values.postgres ? await startPostgres() : undefined;
for (const signal of ["SIGINT", "SIGTERM"])
  if (server) process.once(signal, () => void server.stop().finally(() => process.exit(1)));
try {
  await (values.kill ? drainUnderKills(Number(values.tasks), server) : measureOverhead(sizes, server));
} finally {
  await server?.stop();
}
