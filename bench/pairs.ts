// npm run bench:pairs -- [FOLDER] [--tools xiyou,crosshair,hypothesis] [--first N]
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asset } from "../src/run/assets.ts";
import { type Attempt, attempt, scoreHead, scoreOf } from "./attempts.ts";
import { contenders } from "./contenders.ts";
import { prepare, printTable } from "./tools.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { tools: { type: "string", default: Object.keys(contenders).join() }, first: { type: "string" } },
});
const folder: string = positionals[0] ?? asset("bench/pairs/python");
const tools: string[] = values.tools.split(",");
const names: string[] = readdirSync(folder)
  .filter((name) => existsSync(join(folder, name, "case.json")))
  .sort()
  .slice(0, Number(values.first ?? Infinity));
if (names[0] === undefined) throw new Error(`${folder} holds no folder with a case.json.`);

prepare();
// An untimed round fills each tool's caches.
for (const tool of tools) attempt(tool, join(folder, names[0]));
const results: (Attempt & { tool: string })[] = names.flatMap((name) => {
  const row = tools.map((tool) => ({ tool, ...attempt(tool, join(folder, name)) }));
  const answers = row.map(({ tool, said, seconds }) => `${tool} ${said} ${seconds.toFixed(1)} s`);
  console.error(`${name} (${row[0]?.expected}): ${answers.join(", ")}`);
  return row;
});
printTable(
  ["Tool", ...scoreHead],
  tools.map((tool) => [tool, ...scoreOf(results.filter((result) => result.tool === tool))]),
);
