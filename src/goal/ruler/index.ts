export { benchmarkFiles } from "./benchmark-files.ts";
export { type MeasureOptions, measure } from "./measure.ts";
