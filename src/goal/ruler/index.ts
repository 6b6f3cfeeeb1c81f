export { benchmarkFiles } from "./benchmark-files.ts";
export { measure } from "./measure.ts";
