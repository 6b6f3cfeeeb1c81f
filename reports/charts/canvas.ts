import { type Canvas, GlobalFonts, PngFilter } from "@napi-rs/canvas";
import type { Chart, ChartConfiguration, Plugin } from "chart.js";
import { ChartJSNodeCanvas } from "chartjs-node-canvas";
import { asset } from "../../src/run/assets.ts";
import { fontFiles } from "./fonts.ts";

export const width: number = 880;
export const ink: string = "#20242b";
export const family: string = "xiyou-latin, xiyou-chinese, sans-serif";

const registered: Set<keyof typeof fontFiles> = new Set();

const paper: Plugin = {
  id: "paper",
  afterInit(chart): void {
    const canvas = chart.canvas as unknown as Canvas;
    // The encoder tries five filters on every row by default, which flat colours do not need.
    canvas.toBuffer = (): Buffer => canvas.encodeSync("png", { filters: PngFilter.Up, compressionLevel: 3 });
  },
  beforeDraw({ ctx, height }): void {
    ctx.fillStyle = "#fff";
    ctx.fillRect(0, 0, width, height + 1);
  },
};

/** A PNG. `usersText` decides which fonts it needs. */
export function paint(configuration: ChartConfiguration, height: number, usersText: string): Uint8Array {
  useFont("latin");
  // Unpacking this font is the slowest part of a report, and most labels do without it.
  if (/[^ -\xff…]/.test(usersText)) useFont("chinese");
  const plugins = [paper, ...(configuration.plugins ?? [])];
  return new ChartJSNodeCanvas({ width, height }).renderToBufferSync({ ...configuration, plugins });
}

export function write(
  ctx: Chart["ctx"],
  text: string,
  [x, y]: [number, number],
  size: number,
  style: { fillStyle?: string; textAlign?: "left" | "center" | "right" } = {},
): void {
  const font = `${size}px ${family}`;
  Object.assign(ctx, { font, fillStyle: ink, textAlign: "left", textBaseline: "middle", ...style });
  ctx.fillText(text, x, y);
}

function useFont(name: keyof typeof fontFiles): void {
  if (!registered.has(name)) GlobalFonts.registerFromPath(asset("dist", "fonts", fontFiles[name]), `xiyou-${name}`);
  registered.add(name);
}
