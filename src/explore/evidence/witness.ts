import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Specimen } from "../../languages/probing/specimen.ts";
import { valuesIn } from "../inputs/values.ts";
import { shrink } from "./shrink.ts";
import { type Trial, tryAlone } from "./trials.ts";

/** Turns a difference seen in passing into the smallest scenario that shows it when played alone, if there is one. */
export async function witnessOf(specimen: Specimen, suspect: Trial): Promise<Trial | undefined> {
  const confirmed = await tryAlone(specimen, upToDifference(suspect));
  if (!confirmed?.difference) return undefined;
  const topic = topicOf(confirmed);
  const isEndless = topic === "termination";
  const start = upToDifference(confirmed);
  const doubts = doubtsIn(start);
  const holds = (trial: Trial): Scenario | undefined =>
    topicOf(trial) === topic && doubtsIn(trial.scenario) <= doubts ? upToDifference(trial) : undefined;
  const smallest = await shrink(specimen, start, holds, isEndless);
  for (const scenario of new Set([smallest, start])) {
    const trial = await tryAlone(specimen, scenario, isEndless);
    if (trial?.difference?.step === scenario.length - 1) return trial;
  }
  return undefined;
}

function upToDifference({ scenario, difference }: Trial): Scenario {
  return scenario.slice(0, (difference?.step ?? scenario.length) + 1);
}

/** A smaller input should show the same thing, and not slide from a wrong answer to a choice between two errors. */
function topicOf({ difference, before }: Trial): string | undefined {
  const report = difference && before.steps[difference.step];
  const isRuntimeError = report?.seen.raises !== undefined && !report.own;
  return (
    difference &&
    `${difference.aspect.split(" ")[0]}${isRuntimeError && difference.aspect !== "termination" ? " after an error" : ""}`
  );
}

export function doubtsIn(scenario: Scenario): number {
  return valuesIn(scenario).filter(({ form }) => form?.doubtful).length;
}
