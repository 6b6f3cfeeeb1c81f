import type { RunEvent } from "../../run/events.ts";
import { readIfPresent } from "../../run/files.ts";
import type { RunRecord } from "../../run/record.ts";

/** By role. Summed from the run's events, so that the calls made before a resume count too. */
export function tokensSpent(eventsPath: string): RunRecord["tokens"] {
  const spent: RunRecord["tokens"] = {};
  for (const { role, input, cached, output, isEstimate, cost, model } of callsMade(eventsPath)) {
    const sum = spent[role] ?? { calls: 0, input: 0, cached: 0, output: 0, isEstimate, cost: 0 };
    spent[role] = {
      calls: sum.calls + 1,
      input: sum.input + input,
      cached: sum.cached + cached,
      output: sum.output + output,
      isEstimate: sum.isEstimate || isEstimate,
      ...(sum.cost !== undefined && cost !== undefined && { cost: sum.cost + cost }),
      ...(model && { models: [...new Set([...(sum.models ?? []), model])] }),
    };
  }
  return Object.keys(spent).length > 0 ? spent : undefined;
}

export function callsMade(eventsPath: string): Extract<RunEvent, { type: "model" }>[] {
  const lines = readIfPresent(eventsPath).match(/^\{"time":"[^"]*","type":"model",[^{]*\}$/gm) ?? [];
  return lines.map((line) => JSON.parse(line));
}
