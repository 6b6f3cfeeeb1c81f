import type { Point } from "../../probing/specimen.ts";
import type { Survey } from "../../probing/usage/survey.ts";
import type { Py } from "../../probing/usage/tree.ts";

/** What the probe says once it has loaded a module. */
export interface Opened {
  failure?: string;
  tree?: Py;
  points?: [kind: Point["kind"], line: number, statementLine: number, statementColumn: number][];
  /** Of the other files that were instrumented. Their points follow its own. */
  companions?: Opened[];
  hits?: number[];
  asked?: string[];
  survey?: Survey;
}
