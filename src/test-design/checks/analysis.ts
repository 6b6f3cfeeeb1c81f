import type { StepInput } from "../../skills/types.ts";
import { artifactOf, layers } from "../artifacts.ts";
import { computedItems, idsBefore } from "../known.ts";
import { dangling, idsOf, reused, uncovered } from "./faults.ts";

export function checkModels({ artifacts }: StepInput): string[] {
  const { requirements } = artifactOf(artifacts, "requirements");
  const { domains, models } = artifactOf(artifacts, "models");
  const items = [...domains, ...models];
  const inDomains = domains.flatMap((domain) => domain.requirements);
  return [
    ...reused(items, idsBefore(artifacts, "models")),
    ...dangling(items, (item) => item.requirements, "requirement", idsOf(requirements)),
    ...dangling(models, (model) => model.domain, "domain", idsOf(domains)),
    ...uncovered("requirement", requirements, "domain", inDomains),
    ...computedItems(artifacts).faults,
  ];
}

export function checkPoints({ artifacts }: StepInput): string[] {
  const { requirements } = artifactOf(artifacts, "requirements");
  const { domains, models } = artifactOf(artifacts, "models");
  const { points } = artifactOf(artifacts, "points");
  const { items } = computedItems(artifacts);
  const tested = points.flatMap((point) => point.requirements);
  const covered = points.flatMap((point) => point.covers);
  const singly = items.filter((item) => !covered.includes(item.model));
  return [
    ...reused(points, idsBefore(artifacts, "points")),
    ...dangling(points, (point) => point.requirements, "requirement", idsOf(requirements)),
    ...dangling(points, (point) => point.domain, "domain", idsOf(domains)),
    ...dangling(points, (point) => point.covers, "model or computed item", idsOf(models, items)),
    ...uncovered("requirement", requirements, "point", tested),
    ...uncovered("computed item", singly, "point", covered),
    ...layerFaults(artifacts),
    ...platformFaults(artifacts),
  ];
}

function layerFaults(artifacts: StepInput["artifacts"]): string[] {
  const { points, skipped_layers } = artifactOf(artifacts, "points");
  const considered = [...points, ...skipped_layers].map(({ layer }) => layer);
  return layers
    .filter((layer) => !considered.includes(layer))
    .map((layer) => `The layer ${layer} has no point, and no reason in skipped_layers.`);
}

function platformFaults(artifacts: StepInput["artifacts"]): string[] {
  const { platforms } = artifactOf(artifacts, "requirements");
  const { points, differences, why_no_differences } = artifactOf(artifacts, "points");
  const isUnexplained = platforms.length > 1 && differences.length === 0 && !why_no_differences;
  return [
    ...(isUnexplained
      ? [
          `Say in differences how the platforms (${platforms.join(", ")}) differ, or give a reason in why_no_differences.`,
        ]
      : []),
    ...dangling(points, (point) => point.platforms, "platform", platforms),
    ...dangling(differences, (row) => Object.keys(row.behaviour), "platform", platforms),
    ...dangling(differences, (row) => row.points, "point", idsOf(points)),
    ...differences.flatMap(({ id, behaviour }) =>
      platforms
        .filter((platform) => !Object.hasOwn(behaviour, platform))
        .map((platform) => `${id} does not say what happens on ${platform}.`),
    ),
  ];
}
