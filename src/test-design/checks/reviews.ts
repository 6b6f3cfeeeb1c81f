import type { StepInput } from "../../skills/types.ts";
import { artifactOf } from "../artifacts.ts";
import { idsBefore } from "../known.ts";
import { dangling, reused } from "./faults.ts";

export function checkReview({ artifacts }: StepInput, phase: "point-review" | "review"): string[] {
  const { findings } = artifactOf(artifacts, phase);
  const known = idsBefore(artifacts, phase);
  return [...reused(findings, known), ...dangling(findings, (it) => it.about, "item", known)];
}

export function checkLessons({ artifacts }: StepInput): string[] {
  const { lessons } = artifactOf(artifacts, "lessons");
  return dangling(lessons, (lesson) => lesson.evidence, "item", idsBefore(artifacts, "lessons"));
}
