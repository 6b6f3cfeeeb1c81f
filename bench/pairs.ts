// npm run bench:pairs -- [FOLDER] [--tools xiyou,crosshair,hypothesis] [--first N]
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asset } from "../src/run/assets.ts";
import { sum } from "../src/run/collections.ts";
import { contenders, type Said } from "./contenders.ts";
import { inTemporaryFolder, prepare, printTable } from "./tools.ts";

interface Result {
  tool: string;
  expected: string;
  said: Said;
  seconds: number;
}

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
for (const tool of tools) attempt(tool, names[0]);
const results: Result[] = names.flatMap((name) => {
  const row = tools.map((tool) => attempt(tool, name));
  const answers = row.map(({ tool, said, seconds }) => `${tool} ${said} ${seconds.toFixed(1)} s`);
  console.error(`${name} (${row[0]?.expected}): ${answers.join(", ")}`);
  return row;
});
printTable(["Tool", "Changes caught", "False alarms", "Errors", "Mean time"], tools.map(summary));

function attempt(tool: string, name: string): Result {
  const contender = contenders[tool];
  if (!contender) throw new Error(`No tool is called "${tool}". Choose from: ${Object.keys(contenders).join(", ")}.`);
  const { verdict } = JSON.parse(readFileSync(join(folder, name, "case.json"), "utf8")) as { verdict: string };
  return inTemporaryFolder((cwd) => {
    for (const file of ["before.py", "after.py"]) copyFileSync(join(folder, name, file), join(cwd, file));
    return { tool, expected: verdict, ...contender(cwd) };
  });
}

function summary(tool: string): string[] {
  const own = results.filter((result) => result.tool === tool);
  const flagged = (expected: string): string => {
    const cases = own.filter((result) => result.expected === expected);
    return `${cases.filter(({ said }) => said === "differs").length} of ${cases.length}`;
  };
  const mean = sum(own, ({ seconds }) => seconds) / own.length;
  const errors = own.filter(({ said }) => said === "error").length;
  return [tool, flagged("differs"), flagged("same"), String(errors), `${mean.toFixed(2)} s`];
}
