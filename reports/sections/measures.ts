import type { Coverage } from "../../src/explore/types.ts";
import type { FileRecord, RunRecord } from "../../src/run/record.ts";
import type { Chart } from "../charts/draw.ts";
import { coverageRows } from "../charts/plan.ts";
import { type Block, type Line, list, paragraph, prose, table } from "../document.ts";
import { type Measure, measured, survivors } from "../facts.ts";
import { change, count, number, share } from "../text.ts";

const measures: [Measure, string][] = [
  ["complexity", "Cognitive complexity"],
  ["excess", "Complexity over the limit of 15"],
  ["duplicatedLines", "Duplicated lines"],
  ["lines", "Lines"],
];

export function coverage(record: RunRecord, charts: Chart[]): Block[] {
  const rows = coverageRows(record).map(([label, reach]) => [label, ...shares(reach)]);
  if (rows.length === 0) return [paragraph("No coverage was measured.")];
  const { generated, project } = record.tests;
  const ofFile = ({ path, coverage }: FileRecord): Line[] => [
    { code: path },
    ...shares(coverage?.before),
    ...shares(coverage?.after),
  ];
  return [
    paragraph(
      `${count(record.inputsTried, "input")} tried. Passed: ${count(generated, "generated test")} and ${number(project)} of the project's own.`,
    ),
    ...chart(charts, "coverage"),
    ...table(["Code", "Lines run", "Branches run"], rows),
    ...byFile(record.files, ["Lines before", "Branches before", "Lines after", "Branches after"], ofFile),
  ];
}

export function strength(record: RunRecord): Block[] {
  if (!record.strength) return [];
  const { caught, seeded, possible } = record.strength;
  const missed = survivors(record);
  return [
    paragraph(
      `The saved tests caught ${number(caught)} of ${count(seeded, "seeded fault")}, drawn from ${number(possible)}.`,
    ),
    ...(missed.length > 0 ? [paragraph("These went unnoticed. Some may not change behaviour at all.")] : []),
    ...list(missed.map(prose)),
  ];
}

export function complexity(record: RunRecord, charts: Chart[]): Block[] {
  if (!record.files.some((file) => file.metrics)) return [];
  const rows = measures.map(([measure, label]) => {
    const [before, after] = measured(record, measure);
    return [label, number(before), number(after), trend(measure, after - before)];
  });
  const ofFile = ({ path, metrics }: FileRecord): Line[] => [
    { code: path },
    ...measures.map(([measure]) =>
      metrics ? change(metrics.before[measure], metrics.after[measure]) : "not measured",
    ),
  ];
  const labels = measures.map(([, label]) => label);
  return [
    ...chart(charts, "complexity"),
    ...chart(charts, "duplication"),
    ...(record.workflow === "pin"
      ? table(
          ["Measure", "Now"],
          rows.map((row) => row.slice(0, 2)),
        )
      : table(["Measure", "Before", "After", "Change"], rows)),
    ...byFile(record.files, labels, ofFile),
  ];
}

function trend(measure: Measure, by: number): Line {
  if (by === 0) return "none";
  const badge = `${by > 0 ? "+" : "−"}${number(Math.abs(by))}`;
  // More lines are neither better nor worse.
  if (measure === "lines") return { badge, tone: "plain" };
  return { badge, tone: by < 0 ? "good" : "warn" };
}

function shares(reach: Coverage | undefined): string[] {
  return reach ? [share(reach.lines), share(reach.branches)] : ["not measured", "not measured"];
}

function chart(charts: Chart[], name: Chart["name"]): Block[] {
  return charts.filter((chart) => chart.name === name).map((chart) => ({ kind: "chart", chart }));
}

function byFile(files: FileRecord[], head: string[], row: (file: FileRecord) => Line[]): Block[] {
  if (files.length < 2) return [];
  const blocks: Block[] = [{ kind: "table", head: ["File", ...head], rows: files.map(row) }];
  return [{ kind: "fold", title: `Each of the ${count(files.length, "file")}`, open: false, blocks }];
}
