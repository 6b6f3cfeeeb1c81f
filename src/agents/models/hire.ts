import { statSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../run/errors.ts";
import type { EventLog } from "../../run/events.ts";
import { defaults, type RefactorOptions, type RunHooks } from "../../run/options.ts";
import { modelsFile } from "../../run/user-settings.ts";
import { inDollars } from "../../run/words.ts";
import type { Stage } from "../agent.ts";
import { chooseModels, type ModelRole, type ModelSettings, modelRoles } from "./choice.ts";
import { type Endpoint, endpointOf, topModelFor } from "./endpoint.ts";
import { costOf } from "./prices.ts";
import { routedModel } from "./route.ts";

/** The models of one run. */
export interface Hired extends Pick<Stage, "models" | "caps"> {
  /** What a resumed run chooses again. Unset for a caller's own chat model. */
  settings?: ModelSettings;
  /** Tells the estimated cost, and above the threshold waits for a person. */
  approve(root: string, files: string[]): Promise<void>;
}

/** Checks the choice of models, and makes their clients. Undefined if the user has named none. */
export function hireModels(
  { flow = "simple", env = [], maxRetries = defaults.maxRetries }: RefactorOptions,
  { model, modelOptions, approve }: RunHooks,
  events: EventLog,
  saved: ModelSettings = {},
): Hired | undefined {
  const choice = chooseModels({ ...modelOptions, model: typeof model === "string" ? model : undefined }, saved);
  const { baseUrl: _url, keys: _keys, prices: _prices, ...settings } = choice;
  const { maxTokens, maxCost, approveCost = defaults.approveCost } = choice;
  const caps = { maxTokens, maxCost };
  if (typeof model === "object") {
    if (maxCost !== undefined)
      throw new UsageError("A chat model has no known price, so no cap on cost can hold. Name it as PROVIDER:NAME.");
    return { models: Object.fromEntries(modelRoles.map((role) => [role, model])), caps, approve: async () => {} };
  }
  const wukong = choice.roles.wukong?.model;
  if (!wukong && modelRoles.some((role) => isNamed(choice.roles[role]?.model)))
    throw new UsageError("Another role has a model, but Wukong has none. Name his with --model.");
  if (!isNamed(wukong)) return undefined;

  const models: Stage["models"] = {};
  const primaries: [ModelRole, Endpoint][] = [];
  for (const role of flow === "simple" ? modelRoles.slice(0, 2) : modelRoles) {
    const { model = wukong, topModel, fallbackModel, modelTimeout = defaults.modelTimeout } = choice.roles[role] ?? {};
    if (!isNamed(model) && role === "bajie") continue;
    const spec = flow === "advanced" ? (topModel ?? topModelFor(endpointOf(model, choice))) : model;
    if (!spec) {
      throw new UsageError(
        `--flow advanced knows no top-tier model to replace ${model}, for ${role}. Name one with --top-model, or use --flow full.`,
      );
    }
    const primary = endpointOf(spec, choice);
    const endpoints = isNamed(fallbackModel) ? [primary, endpointOf(fallbackModel, choice)] : [primary];
    for (const { label, price, keyVariable } of endpoints) {
      if (keyVariable && env.includes(keyVariable))
        throw new UsageError(`--env ${keyVariable} would let the key of ${label} into the sandbox. Leave it out.`);
      if (maxCost !== undefined && !price)
        throw new UsageError(
          `The price of ${label} is unknown, so no cap on cost can hold. Add it under "prices" in ${modelsFile()}, or use --max-tokens.`,
        );
    }
    models[role] = routedModel(endpoints, modelTimeout);
    primaries.push([role, primary]);
  }

  return {
    models,
    caps,
    settings,
    async approve(root: string, files: string[]): Promise<void> {
      // At every attempt, each role reads the code with as much context again. Wukong writes it all anew.
      const tokens = (files.reduce((sum, file) => sum + statSync(join(root, file)).size, 0) / 4) * (maxRetries + 1);
      // Each turn with tools sends the question again.
      const costs = primaries.map(([role, { price }]) =>
        price
          ? costOf(price, { input: 2 * tokens * defaults.modelTurns, output: role === "wukong" ? tokens : tokens / 4 })
          : 0,
      );
      const estimate = Math.min(
        maxCost ?? Infinity,
        costs.reduce((sum, cost) => sum + cost),
      );
      const names = [...new Set(primaries.map(([, { label, url }]) => `${label} at ${url}`))].join(" and ");
      const cost = primaries.every(([, { price }]) => price) ? inDollars(estimate) : "unknown, for want of a price";
      events.emit({ type: "notice", message: `Code goes to ${names}. Estimated cost: ${cost}.` });
      if (estimate <= approveCost) return;
      const question = `The estimate of ${inDollars(estimate)} is over the approval threshold of ${inDollars(approveCost)}.`;
      if (!(await approve?.(question)))
        throw new UsageError(`${question} Nothing was sent. To approve it, add --approve-cost ${Math.ceil(estimate)}.`);
    },
  };
}

function isNamed(spec: string | undefined): spec is string {
  return spec !== undefined && spec !== "none";
}
