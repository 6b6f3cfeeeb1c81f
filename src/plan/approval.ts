import { inDollars } from "../run/words.ts";
import { demandsOf, isHarmless } from "./demands.ts";
import type { Hazard } from "./types.ts";
import { outside } from "./vocabulary.ts";

interface Work {
  /** The task's title and description. */
  text: string;
  /** The workflow's. */
  options?: Record<string, unknown>;
  /** Estimated, in US dollars. */
  cost?: number;
  /** Those of the text and the code, where the code was read. */
  hazards?: Hazard[];
}

const largeCost: number = 10;

/** Why a person must approve a task first: high-risk work, outside calls and large costs. Empty if nobody need. */
export function approvalReasons({ text, options = {}, cost = 0, hazards }: Work): string[] {
  const demands = demandsOf(`${text}\n${typeof options.goal === "string" ? options.goal : ""}`);
  const reasons = oneOfEach(hazards ?? demands.flatMap((demand) => demand.hazards)).map(
    ({ type, evidence }) => `High-risk work (${type}): ${evidence}.`,
  );
  const [call] = demands.flatMap((demand) => (isHarmless(demand.kind) ? [] : (outside.exec(demand.text) ?? [])));
  if (call) reasons.push(`Outside calls: the task says "${call}".`);
  if (cost > largeCost) reasons.push(`Large cost: about ${inDollars(cost)}, which is over ${inDollars(largeCost)}.`);
  return reasons;
}

export function oneOfEach(hazards: Hazard[]): Hazard[] {
  return hazards.filter(({ type }, index) => hazards.findIndex((other) => other.type === type) === index);
}
