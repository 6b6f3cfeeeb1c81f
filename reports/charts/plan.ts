import type { Coverage } from "../../src/explore/types.ts";
import { groupBy, sum } from "../../src/run/collections.ts";
import type { FileRecord, RunRecord } from "../../src/run/record.ts";
import { wholeCoverage } from "../facts.ts";
import { number, oneLine, percent } from "../text.ts";

/** A chart of horizontal bars: one row for each label, one bar in it for each series. */
export interface ChartPlan {
  name: "complexity" | "duplication" | "coverage";
  title: string;
  labels: string[];
  series: { label: string; color: string; bars: Bar[] }[];
  /** The axis's end, where it is fixed. */
  max?: number;
}

export interface Bar {
  value: number;
  caption: string;
}

/** Undefined where the function exists in one version only. */
interface Pair {
  label: string;
  before: number | undefined;
  after: number | undefined;
}

const colors = { before: "#b4bac4", after: "#2f6fde", lines: "#2f6fde", branches: "#8fb4f2" } as const;
const mostRows: number = 8;

/** A chart that would be empty is left out. */
export function planCharts(record: RunRecord): ChartPlan[] {
  const functions = record.files.flatMap((file) => functionPairs(file, record.files.length > 1));
  const duplicates = record.files.map(({ path, metrics }) => ({
    label: path,
    before: metrics?.before.duplicatedLines ?? 0,
    after: metrics?.after.duplicatedLines ?? 0,
  }));
  return [
    coveragePlan(record),
    beforeAndAfter("complexity", "Cognitive complexity by function", functions, record),
    beforeAndAfter("duplication", "Duplicated lines by file", duplicates, record),
  ].filter((plan) => plan.labels.length > 0);
}

export function coverageRows(record: RunRecord): [label: string, coverage: Coverage][] {
  const rows: [string, Coverage | undefined][] = [
    ["Changed code", record.workflow === "pin" ? undefined : record.changed],
    ["All of the original", wholeCoverage(record, "before")],
    ["All of the new code", wholeCoverage(record, "after")],
  ];
  return rows.filter((row): row is [string, Coverage] => !!row[1]?.lines.total);
}

function coveragePlan(record: RunRecord): ChartPlan {
  const rows = coverageRows(record);
  const series = (["lines", "branches"] as const).map((kind) => ({
    label: kind,
    color: colors[kind],
    bars: rows.map(([, { [kind]: tally }]) =>
      tally.total === 0
        ? { value: 0, caption: `no ${kind}` }
        : { value: percent(tally), caption: `${percent(tally)}%` },
    ),
  }));
  return { name: "coverage", title: "Code that ran", labels: rows.map(([label]) => label), series, max: 100 };
}

function functionPairs({ path, metrics }: FileRecord, withFile: boolean): Pair[] {
  if (!metrics) return [];
  // A property's getter and setter share a name, and so a row.
  const before = groupBy(metrics.before.functions, ({ name }) => name);
  const after = groupBy(metrics.after.functions, ({ name }) => name);
  return [...new Set([...before.keys(), ...after.keys()])].map((name) => {
    const [was, is] = [before.get(name), after.get(name)].map((all) => all && sum(all, (one) => one.complexity));
    return { label: withFile ? `${path.split("/").at(-1)}: ${name}` : name, before: was, after: is };
  });
}

function beforeAndAfter(name: ChartPlan["name"], title: string, pairs: Pair[], record: RunRecord): ChartPlan {
  const peak = (pair: Pair): number => Math.max(pair.before ?? 0, pair.after ?? 0);
  const moved = (pair: Pair): number => Number(pair.before !== pair.after);
  const ranked = pairs.filter(peak).sort((a, b) => moved(b) - moved(a) || peak(b) - peak(a));
  const rows = ranked.slice(0, mostRows).sort((a, b) => peak(b) - peak(a));
  const sides = record.workflow === "pin" ? (["before"] as const) : (["before", "after"] as const);
  const absent = { before: "new", after: "removed" };
  return {
    name,
    title: ranked.length > rows.length ? `${title} (${rows.length} of ${number(ranked.length)})` : title,
    labels: rows.map(({ label }) => shortened(oneLine(label))),
    series: sides.map((side) => ({
      label: side,
      color: colors[side],
      bars: rows.map(({ [side]: value }) => ({
        value: value ?? 0,
        caption: value === undefined ? absent[side] : number(value),
      })),
    })),
  };
}

/** Keeps the end, which tells dotted names and paths apart. A Chinese character is two letters wide. */
function shortened(label: string): string {
  const characters = [...label];
  let room = 40;
  const cut = characters.findLastIndex((character) => {
    room -= character > "\u2e7f" ? 2 : 1;
    return room < 0;
  });
  return cut < 0 ? label : `…${characters.slice(cut + 1).join("")}`;
}
