import { artifactOf, artifactSchemas, type PhaseName } from "./artifacts.ts";
import { type Derived, derive } from "./derive/index.ts";

/** What code works out from the saved models, and what is wrong with them. */
export function computedItems(artifacts: Record<string, unknown>): Derived {
  const { language } = artifactOf(artifacts, "requirements");
  return derive(artifactOf(artifacts, "models").models, language);
}

/** The id of every item that the phases before this one saved or computed. */
export function idsBefore(artifacts: Record<string, unknown>, phase: PhaseName): string[] {
  const phases = Object.keys(artifactSchemas) as PhaseName[];
  const earlier = phases.slice(0, phases.indexOf(phase));
  const saved = earlier.flatMap((name) => Object.values(artifactOf(artifacts, name)).flat());
  const computed = earlier.includes("models") ? computedItems(artifacts).items : [];
  return [...saved, ...computed].flatMap((item) => item.id ?? []);
}
