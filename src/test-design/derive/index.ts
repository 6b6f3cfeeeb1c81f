import { sha256 } from "../../run/files.ts";
import type { ComputedItem, Language, Model } from "../artifacts.ts";
import { boundaryValues } from "./boundaries.ts";
import { decisionFaults } from "./decisions.ts";
import { ModelFault, refuseRepeats } from "./fault.ts";
import { pairwise } from "./pairwise.ts";
import { type Assignment, spelt } from "./parameters.ts";
import { transitionCoverage } from "./transitions.ts";
import { type Words, words } from "./words.ts";

export interface Derived {
  items: ComputedItem[];
  faults: string[];
}

type Entry = [key: string, text: string];

/** Works out what the models say must be tested. A model with a fault gives no items. */
export function derive(models: Model[], language: Language): Derived {
  const derived: Derived = { items: [], faults: [] };
  for (const model of models) {
    try {
      for (const [key, text] of new Map(entries(model, words[language]))) {
        derived.items.push({ id: `${model.id}.${key}`, model: model.id, text: `${model.title}: ${text}` });
      }
    } catch (error) {
      if (!(error instanceof ModelFault)) throw error;
      derived.faults.push(...error.faults.map((fault) => `Model ${model.id}: ${fault}`));
    }
  }
  return derived;
}

function entries(model: Model, say: Words): Entry[] {
  const validity = (valid: boolean): string => (valid ? say.valid : say.invalid);
  switch (model.kind) {
    case "equivalence":
      refuseRepeats(
        "class",
        model.classes.map(({ name }) => name),
      );
      return model.classes.map(({ name, valid, example }) => [
        keyOf("class", [name, valid]),
        `${name}, ${say.example} ${JSON.stringify(example)} (${validity(valid)})`,
      ]);
    case "boundary":
      return boundaryValues(model).map(({ value, valid }) => [
        `${valid ? "valid" : "invalid"}.${value}`,
        `${value}${model.unit ? ` ${model.unit}` : ""} (${validity(valid)})`,
      ]);
    case "pairwise":
      return pairwise(model.parameters, model.excluded).map((row) => [keyOf("row", sorted(row)), spelt(row)]);
    case "decision-table": {
      const faults = decisionFaults(model.conditions, model.rules);
      if (faults.length > 0) throw new ModelFault(...faults);
      return model.rules.map(({ when, outcome }) => [
        keyOf("rule", [sorted(when), outcome]),
        `${spelt(when) || say.always} → ${outcome}`,
      ]);
    }
    case "state-machine": {
      const { paths, refused } = transitionCoverage(model);
      const walks = paths.map((path) => model.initial + path.map(({ event, to }) => ` —${event}→ ${to}`).join(""));
      return [
        ...walks.map((walk): Entry => [keyOf("path", walk), walk]),
        ...refused.map(({ state, events }): Entry => [keyOf("refused", [state, events]), say.refused(state, events)]),
      ];
    }
  }
}

/** By content, so that an id outlives edits to its neighbours, and a case cannot go on covering a thing that changed. */
function keyOf(kind: string, content: unknown): string {
  return `${kind}-${sha256(JSON.stringify(content)).slice(0, 8)}`;
}

function sorted(assignment: Assignment): string[] {
  return Object.entries(assignment)
    .map(([name, value]) => `${name}=${value}`)
    .sort();
}
