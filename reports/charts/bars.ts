import type { ChartConfiguration, Plugin } from "chart.js";
import { family, ink, paint, width, write } from "./canvas.ts";
import type { ChartPlan } from "./plan.ts";

/** A PNG. */
export function drawBars(plan: ChartPlan): Uint8Array {
  const height = 76 + plan.labels.length * (14 + 15 * plan.series.length);
  return paint(configuration(plan) as ChartConfiguration, height, plan.labels.join(""));
}

function configuration(plan: ChartPlan): ChartConfiguration<"bar"> {
  return {
    type: "bar",
    data: {
      labels: plan.labels,
      datasets: plan.series.map(({ label, color, bars }) => ({
        label,
        data: bars.map(({ value }) => value),
        backgroundColor: color,
        borderRadius: 3,
        categoryPercentage: 0.72,
        barPercentage: 0.88,
      })),
    },
    options: {
      indexAxis: "y",
      devicePixelRatio: 1.5,
      layout: { padding: { left: 20, right: 64, top: 50, bottom: 16 } },
      scales: {
        // Even a hidden axis formats its ticks, and the first use of Intl is slow.
        x: { display: false, min: 0, max: plan.max, bounds: "data", ticks: { callback: () => "" } },
        y: {
          grid: { display: false },
          border: { color: "#d5d8de" },
          ticks: { color: ink, autoSkip: false, font: { family, size: 13 } },
        },
      },
      plugins: { legend: { display: false }, tooltip: { enabled: false } },
    },
    plugins: [lettering(plan)],
  };
}

/** The title and key on one line, and each bar's value at its end, which spares the reader an axis. */
function lettering({ title, series }: ChartPlan): Plugin<"bar"> {
  return {
    id: "lettering",
    afterDraw(chart): void {
      const { ctx } = chart;
      write(ctx, title, [20, 28], 16);
      series.forEach(({ label, color, bars }, index) => {
        const left = width - 10 - 88 * (series.length - index);
        if (series.length > 1) {
          ctx.fillStyle = color;
          ctx.fillRect(left, 22, 12, 12);
          write(ctx, label, [left + 18, 28], 13);
        }
        chart.getDatasetMeta(index).data.forEach(({ x, y }, row) => {
          write(ctx, bars[row]?.caption ?? "", [x + 6, y], 12);
        });
      });
    },
  };
}
