import { sum } from "../run/collections.ts";
import { isHarmless } from "./demands.ts";
import type { Hazard, Kind, Level, Size, Touched } from "./types.ts";

const levels: Level[] = ["small", "medium", "large"];

export function sizeOf(touched: Touched[], kind: Kind, hazards: Hazard[], dependencies: number): Size {
  const files = touched.length;
  const lines = sum(touched, ({ code }) => (code ? code.trimEnd().split("\n").length : 0));
  const byLines = lines < 100 ? 0 : lines <= 500 ? 1 : 2;
  const byFiles = files <= 2 ? 0 : files <= 5 ? 1 : 2;
  const isLow = isHarmless(kind) || (kind === "fix" && byFiles === 0);
  const unseen = isLow ? "small" : "medium";
  return {
    level: files === 0 ? unseen : (levels[Math.max(byLines, byFiles)] ?? "large"),
    lines,
    linesBand: files === 0 ? "unknown" : (["under 100", "100-500", "over 500"] as const)[byLines],
    files,
    filesBand: files === 0 ? "unknown" : (["1-2", "3-5", "over 5"] as const)[byFiles],
    dependencies,
    risk: hazards.length > 0 ? "high" : isLow ? "low" : "medium",
    canRollBack: hazards.every(({ type }) => type !== "irreversible"),
  };
}
