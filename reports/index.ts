export { warmUp } from "./charts/draw.ts";
export { makePatch, type PatchedFile } from "./patch.ts";
export { renderReports } from "./render.ts";
export { makeZip, type OutputFile } from "./zip.ts";
