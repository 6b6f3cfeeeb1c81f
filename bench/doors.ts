// npm run bench:doors -- [--only NAMES] [--pairs N] [--limit SECONDS]
import { parseArgs } from "node:util";
import { doors } from "./doors/doors.ts";
import { features, type Size, sizes } from "./doors/features.ts";
import { type Measured, measure } from "./doors/measure.ts";
import { growthRatio, type Ratio, ratios } from "./doors/ratios.ts";
import { prepare, printTable } from "./tools.ts";

const { values } = parseArgs({
  options: {
    only: { type: "string" },
    pairs: { type: "string", default: "20" },
    limit: { type: "string", default: "220" },
  },
});
const [pairs, limit]: [number, number] = [Number(values.pairs), Number(values.limit)];
if (!(Number.isInteger(pairs) && pairs > 0 && limit > 0)) throw new Error("--pairs and --limit take a number above 0.");

const only: string[] = values.only?.split(",") ?? [];
const tableNames: string[] = [...Object.keys(features), ...Object.keys(doors), ...sizes];
const known: string[] = ["ratios", ...Object.keys(ratios), ...tableNames];
const unknown: string | undefined = only.find((name) => !known.includes(name));
if (unknown !== undefined) throw new Error(`No part is called "${unknown}". Choose from: ${known.join(", ")}.`);

prepare();
const began: number = performance.now();
const required: Ratio[] = [];
for (const [name, ratio] of Object.entries(ratios))
  if (only.length === 0 || only.includes("ratios") || only.includes(name)) required.push(ratio(pairs));

const results = new Map<string, Measured>();
const rows: string[][] = [];
const wantsTable: boolean = only.length === 0 || only.some((name) => name === "ratios" || tableNames.includes(name));
// The command line goes first, since the last ratio needs it.
const wantedDoors: string[] = values.only === "ratios" ? ["cli"] : chosen(Object.keys(doors));
for (const door of wantsTable ? wantedDoors : []) {
  for (const [name, feature] of Object.entries(features)) {
    if (!chosen(Object.keys(features)).includes(name) || !feature.doors.includes(door)) continue;
    const cells: string[] = [];
    for (const size of sizes) cells.push(...(await cellsOf(name, door, size)));
    rows.push([name, door, ...cells]);
    console.error(rows.at(-1)?.filter(Boolean).join(", "));
  }
}

if (rows.length > 0)
  printTable(["Feature", "Interface", "Small", "Peak", "Status", "Large", "Peak", "Status"], rows.sort());
required.push(...growthRatio(results));
if (required.length > 0)
  printTable(
    ["Requirement", "Measured", "Ratio", "At most", ""],
    required.map(({ name, detail, ratio, most, fault }) => [
      name,
      detail,
      ratio.toFixed(2),
      String(most),
      fault ? `missed: ${fault}` : ratio <= most ? "met" : "missed",
    ]),
  );
if ([...results.values()].some(({ status }) => status === "error")) process.exitCode = 1;

/** Those that --only names, or all if it names none of them. */
function chosen(names: readonly string[]): string[] {
  const named = names.filter((name) => only.includes(name));
  return named.length > 0 ? named : [...names];
}

async function cellsOf(name: string, door: string, size: Size): Promise<string[]> {
  const [feature, enter] = [features[name], doors[door]];
  if (!feature || !enter || !chosen(sizes).includes(size) || (size === "large" && !feature.grows)) return ["", "", ""];
  if (performance.now() - began > limit * 1000) return ["", "", "skipped: past --limit"];
  const result = await measure(feature, enter, size);
  results.set(`${name} ${door} ${size}`, result);
  return [`${result.seconds.toFixed(2)} s`, `${result.megabytes} MB`, result.status];
}
