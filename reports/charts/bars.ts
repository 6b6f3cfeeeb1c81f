import { type Canvas, GlobalFonts, PngFilter } from "@napi-rs/canvas";
import type { ChartConfiguration, Plugin } from "chart.js";
import { ChartJSNodeCanvas } from "chartjs-node-canvas";
import { asset } from "../../src/run/assets.ts";
import { fontFiles } from "./fonts.ts";
import type { ChartPlan } from "./plan.ts";

const width: number = 880;
const ink: string = "#20242b";
const family: string = "xiyou-latin, xiyou-chinese, sans-serif";
const registered: Set<keyof typeof fontFiles> = new Set();

/** The encoder tries five filters on every row by default, which flat colours do not need. */
const quickPng: Plugin<"bar"> = {
  id: "quick-png",
  afterInit(chart): void {
    const canvas = chart.canvas as unknown as Canvas;
    canvas.toBuffer = (): Buffer => canvas.encodeSync("png", { filters: PngFilter.Up, compressionLevel: 3 });
  },
};

/** A PNG. */
export function drawBars(plan: ChartPlan): Uint8Array {
  useFont("latin");
  // Unpacking this font is the slowest part of a report, and most labels do without it.
  if (/[^ -\xff…]/.test(plan.labels.join(""))) useFont("chinese");
  const height = 76 + plan.labels.length * (14 + 15 * plan.series.length);
  return new ChartJSNodeCanvas({ width, height }).renderToBufferSync(configuration(plan));
}

function useFont(name: keyof typeof fontFiles): void {
  if (!registered.has(name)) GlobalFonts.registerFromPath(asset("dist", "fonts", fontFiles[name]), `xiyou-${name}`);
  registered.add(name);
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
    plugins: [lettering(plan), quickPng],
  };
}

/** The title and key on one line, and each bar's value at its end, which spares the reader an axis. */
function lettering({ title, series }: ChartPlan): Plugin<"bar"> {
  return {
    id: "lettering",
    beforeDraw({ ctx, height }): void {
      ctx.fillStyle = "#fff";
      ctx.fillRect(0, 0, width, height + 1);
    },
    afterDraw(chart): void {
      const { ctx } = chart;
      const write = (text: string, size: number, x: number, y: number): void => {
        Object.assign(ctx, { font: `${size}px ${family}`, fillStyle: ink, textAlign: "left", textBaseline: "middle" });
        ctx.fillText(text, x, y);
      };
      write(title, 16, 20, 28);
      series.forEach(({ label, color, bars }, index) => {
        const left = width - 10 - 88 * (series.length - index);
        if (series.length > 1) {
          ctx.fillStyle = color;
          ctx.fillRect(left, 22, 12, 12);
          write(label, 13, left + 18, 28);
        }
        chart.getDatasetMeta(index).data.forEach(({ x, y }, row) => {
          write(bars[row]?.caption ?? "", 12, x + 6, y);
        });
      });
    },
  };
}
