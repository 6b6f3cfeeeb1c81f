import { stringify } from "yaml";
import type { BuiltInStep, StepInput, StepOutput } from "../skills/types.ts";
import { artifactOf } from "./artifacts.ts";
import { checkModels, checkPoints } from "./checks/analysis.ts";
import { checkCases, checkPlan } from "./checks/cases.ts";
import { checkRequirements } from "./checks/requirements.ts";
import { checkLessons, checkReview } from "./checks/reviews.ts";
import { computedItems } from "./known.ts";
import { renderPlan } from "./plan-page.ts";
import { renderCases, renderPoints, renderReview } from "./render/index.ts";

/** What a workflow can name with `use`. */
export const builtInSteps: Record<string, BuiltInStep> = {
  "test-design/check-requirements": (input) => ({ faults: checkRequirements(input) }),
  "test-design/check-models": (input) => ({ faults: checkModels(input) }),
  "test-design/check-points": (input) => ({ faults: checkPoints(input) }),
  "test-design/check-point-review": (input) => ({ faults: checkReview(input, "point-review") }),
  "test-design/check-cases": (input) => ({ faults: checkCases(input) }),
  "test-design/check-plan": (input) => ({ faults: checkPlan(input) }),
  "test-design/check-review": (input) => ({ faults: checkReview(input, "review") }),
  "test-design/check-lessons": (input) => ({ faults: checkLessons(input) }),
  "test-design/compute": compute,
  "test-design/render-points": renderPoints,
  "test-design/render-cases": renderCases,
  "test-design/render-plan": renderPlan,
  "test-design/render-review": renderReview,
  "test-design/remember-lessons": rememberLessons,
};

function compute({ artifacts }: StepInput): StepOutput {
  const { items } = computedItems(artifacts);
  return { files: { "computed.yaml": stringify({ items }, { lineWidth: 0 }) } };
}

/** Ids mean nothing to another design, so they are left behind. */
function rememberLessons({ artifacts }: StepInput): StepOutput {
  const { lessons } = artifactOf(artifacts, "lessons");
  return { remember: lessons.map(({ miss, rule }) => ({ miss, rule })) };
}
