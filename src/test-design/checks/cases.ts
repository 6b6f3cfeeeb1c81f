import type { StepInput } from "../../skills/types.ts";
import { artifactOf } from "../artifacts.ts";
import { computedItems, idsBefore } from "../known.ts";
import { waitsForItself } from "../schedule.ts";
import { dangling, idsOf, reused, uncovered } from "./faults.ts";

export function checkCases({ artifacts }: StepInput): string[] {
  const { requirements, platforms } = artifactOf(artifacts, "requirements");
  const { domains } = artifactOf(artifacts, "models");
  const { points } = artifactOf(artifacts, "points");
  const { findings } = artifactOf(artifacts, "point-review");
  const { cases } = artifactOf(artifacts, "design");
  const { items } = computedItems(artifacts);
  const tested = cases.flatMap((each) => each.points);
  const reached = points.filter(({ id }) => tested.includes(id)).flatMap((it) => it.requirements);
  const covered = cases.flatMap((each) => each.covers);
  const major = findings.filter(({ severity }) => severity === "major");
  return [
    ...reused(cases, idsBefore(artifacts, "design")),
    ...dangling(cases, (each) => each.points, "point", idsOf(points)),
    ...dangling(cases, (each) => each.domain, "domain", idsOf(domains)),
    ...dangling(cases, (each) => each.platforms, "platform", platforms),
    ...dangling(cases, (each) => each.covers, "computed item or finding", idsOf(items, findings)),
    ...uncovered("requirement", requirements, "case", reached),
    ...uncovered("point", points, "case", tested),
    ...uncovered("computed item", items, "case", covered),
    ...uncovered("major finding", major, "case", covered),
  ];
}

export function checkPlan({ artifacts }: StepInput): string[] {
  const { cases } = artifactOf(artifacts, "design");
  const { estimates } = artifactOf(artifacts, "plan");
  const estimated = estimates.flatMap((estimate) => estimate.cases);
  const twice = new Set(estimated.filter((id, index) => estimated.indexOf(id) !== index));
  return [
    ...dangling(estimates, (estimate) => estimate.cases, "case", idsOf(cases)),
    ...dangling(estimates, (estimate) => estimate.after, "estimate", idsOf(estimates)),
    ...uncovered("case", cases, "estimate", estimated),
    ...[...twice].map((id) => `The case ${id} is estimated more than once.`),
    ...estimates
      .filter((estimate) => waitsForItself(estimate, estimates))
      .map(({ id }) => `${id} waits for itself through \`after\`.`),
  ];
}
