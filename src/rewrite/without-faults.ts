import type { Source } from "../languages/syntax/tree.ts";
import type { RewriteRequest, Step } from "./types.ts";

export interface Plan {
  source: Source;
  steps: Step[];
}

export interface Replanning {
  request: RewriteRequest;
  plan(request: RewriteRequest): Plan;
}

/** Plans again without the steps that `check` faults. After `mostPlans`, only those before the first fault are kept. */
export async function withoutFaults(
  first: Plan,
  { request, plan }: Replanning,
  mostPlans: number,
  check: (plan: Plan) => Promise<Step[]>,
): Promise<Plan> {
  let { excluded, taken } = request;
  for (let [planned, count] = [first, 1]; ; count++) {
    const { steps } = planned;
    const faulty = steps.length > 0 ? await check(planned) : [];
    if (faulty.length === 0) return planned;
    excluded = [...excluded, ...faulty.map(({ id }) => id)];
    const firstFault = steps.findIndex((step) => faulty.includes(step));
    if (count >= mostPlans) taken = steps.slice(0, firstFault).map(({ id }) => id);
    planned = plan({ ...request, excluded, taken });
  }
}
