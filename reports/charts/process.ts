import type { ChartConfiguration, ChartDataset, Chart as Drawing, Plugin, Point } from "chart.js";
import type { OptimizeRecord } from "../../src/goal/types.ts";
import { deliveredScore, score, standingScore } from "../goal/facts.ts";
import { oneLine } from "../text.ts";
import { family, ink, paint, width, write } from "./canvas.ts";
import type { Chart } from "./draw.ts";

type Series = ChartDataset<"scatter", Point[]> & { label: string };

const colors = {
  soft: "#606875",
  sample: "#c3c8d0",
  kept: "#14734a",
  rejected: "#d08a1d",
  invalid: "#bb2d2d",
} as const;
const blue: string = "#2f6fde";

/** How an `optimize` went: every measurement by attempt, with those that have no score on a strip of their own. */
export function processChart(record: OptimizeRecord): Chart {
  const title = "Score by attempt";
  const bytes = paint(configuration(record) as ChartConfiguration, 480, record.agreement.goal + record.stoppedBecause);
  return { name: "process", title, path: "charts/process.png", bytes };
}

/** Where the baseline, each attempt and the last measurement stand on the x axis. */
function lastColumn({ attempts, final }: OptimizeRecord): number {
  return (attempts.at(-1)?.number ?? 0) + (final ? 1 : 0);
}

function seriesOf(record: OptimizeRecord): Series[] {
  const { baseline, attempts, final, delivered, agreement } = record;
  const [end, { target }] = [lastColumn(record), agreement.terms];
  const size = attempts.length > 40 ? 3 : 5;
  const at = (x: number, y: number | null | undefined): Point[] => (y === null || y === undefined ? [] : [{ x, y }]);
  const dots = (label: string, color: string, data: Point[], look: Partial<Series> = {}): Series => ({
    label,
    data,
    backgroundColor: color,
    borderColor: color,
    pointRadius: size,
    yAxisID: "y",
    clip: false,
    ...look,
  });
  const line: Partial<Series> = { showLine: true, pointRadius: 0, pointStyle: "line", borderWidth: 2 };
  const scored = (outcome: string): Point[] =>
    attempts.flatMap((attempt) => (attempt.outcome === outcome ? at(attempt.number, attempt.score) : []));
  const unscored = (outcome: string): Point[] =>
    attempts.flatMap((attempt) => (attempt.outcome === outcome && attempt.score === null ? at(attempt.number, 0) : []));
  const best = [...at(0, baseline.score), ...scored("kept")];
  const samples = [{ ...baseline, number: 0 }, ...attempts, ...(final ? [{ ...final, number: end }] : [])].flatMap(
    (each) => (each.score === null ? [] : each.samples.flatMap((sample) => at(each.number, sample))),
  );
  const ring: Partial<Series> = { pointRadius: size + 5, backgroundColor: "transparent", borderWidth: 2 };
  const onStrip: Partial<Series> = { yAxisID: "strip", pointStyle: "crossRot", borderWidth: 2 };
  return [
    dots("baseline", ink, at(0, baseline.score), { pointStyle: "rect", pointRadius: 7 }),
    dots("kept", colors.kept, scored("kept")),
    dots("delivered", colors.kept, at(delivered ?? 0, deliveredScore(record)), ring),
    dots("measured again", blue, at(end, final?.score), { pointStyle: "rectRot", pointRadius: 7 }),
    dots("rejected", colors.rejected, scored("rejected")),
    dots("rejected before measuring", colors.rejected, unscored("rejected"), onStrip),
    dots("invalid", colors.invalid, unscored("invalid"), onStrip),
    dots("best so far (derived)", blue, [...best, ...at(end + 0.5, best.at(-1)?.y)], { ...line, stepped: true }),
    dots("target", colors.invalid, [...at(-0.5, target), ...at(end + 0.5, target)], { ...line, borderDash: [6, 4] }),
    dots("single measurement", colors.sample, samples, { pointRadius: size / 2 }),
  ].filter(({ data }) => data.length > 0);
}

function configuration(record: OptimizeRecord): ChartConfiguration<"scatter"> {
  const [datasets, end] = [seriesOf(record), lastColumn(record)];
  const font = { family, size: 12 };
  const values = datasets.flatMap(({ data, yAxisID }) => (yAxisID === "strip" ? [] : data.map(({ y }) => y ?? 0)));
  const [least, most] = [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), 0)];
  // On a linear axis, a hundredfold gain would flatten all that came after it.
  const isWide = least > 0 && most / least > 50;
  const step = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((each) => end / each <= 14) ?? 1000;
  const columns = Array.from({ length: end + 1 }, (_, x) => x).filter((x) =>
    record.final && x > 0 ? x === end || (x % step === 0 && end - x >= step / 2) : x % step === 0,
  );
  const direction = record.agreement.terms.ruler.maximize ? "higher" : "lower";
  const stacked = { stack: "score", position: "left" } as const;
  const strip = {
    ...stacked,
    type: "linear",
    axis: "y",
    stackWeight: 1,
    min: -1,
    max: 1,
    offset: true,
    grid: { display: false },
    afterBuildTicks: (axis: object) => void Object.assign(axis, { ticks: [{ value: 0 }] }),
    ticks: { font, color: colors.invalid, callback: () => "no score" },
  } as const;
  return {
    type: "scatter",
    data: { datasets },
    options: {
      devicePixelRatio: 1.5,
      layout: { padding: { left: 14, right: 28, top: 96, bottom: 10 } },
      scales: {
        x: {
          min: -0.5,
          max: end + 0.5,
          grid: { display: false },
          title: { display: true, text: "attempt", font, color: colors.soft },
          afterBuildTicks: (axis) => void Object.assign(axis, { ticks: columns.map((value) => ({ value })) }),
          ticks: { font, color: ink, callback: (x) => (x === 0 ? "baseline" : record.final && x === end ? "end" : x) },
        },
        ...(datasets.some(({ yAxisID }) => yAxisID === "strip") && { strip }),
        y: {
          ...stacked,
          stackWeight: 8,
          grid: { color: "#eceef1" },
          ...(isWide ? { type: "logarithmic" } : { type: "linear", grace: "8%" }),
          title: { display: true, text: `score (${direction} is better${isWide ? ", log scale" : ""})`, font },
          ticks: { font, color: ink, maxTicksLimit: 7, callback: (value: unknown) => score(Number(value)) },
        },
      },
      plugins: {
        legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 8, font, color: ink, padding: 14 } },
        tooltip: { enabled: false },
      },
    },
    plugins: [heading(record)],
  };
}

function heading(record: OptimizeRecord): Plugin<"scatter"> {
  const best = standingScore(record);
  const result =
    best === undefined
      ? "No verified gain: the baseline stands."
      : `Attempt ${record.delivered} is delivered: from ${score(record.baseline.score)} to ${score(best)}.`;
  const lines: [text: string, size: number, color: string][] = [
    [record.agreement.goal, 16, ink],
    [result, 13, best === undefined ? colors.invalid : colors.kept],
    [`Stopped: ${record.stoppedBecause}`, 13, colors.soft],
  ];
  return {
    id: "heading",
    beforeDatasetsDraw({ ctx, chartArea, scales: { strip } }): void {
      ctx.fillStyle = "#faf1f0";
      if (strip) ctx.fillRect(chartArea.left, strip.top + 6, chartArea.width, strip.height - 6);
    },
    afterDraw({ ctx }): void {
      for (const [row, [text, size, fillStyle]] of lines.entries())
        write(ctx, fitted(ctx, oneLine(text), size), [20, 26 + 23 * row], size, { fillStyle });
    },
  };
}

function fitted(ctx: Drawing["ctx"], text: string, size: number): string {
  ctx.font = `${size}px ${family}`;
  const characters = [...text].slice(0, 300);
  while (ctx.measureText(characters.join("")).width > width - 56) characters.pop();
  const shown = characters.join("");
  return shown === text ? text : `${shown}…`;
}
