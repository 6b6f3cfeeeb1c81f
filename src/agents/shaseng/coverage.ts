import type { Findings } from "../../explore/types.ts";
import { adapterOf } from "../../languages/adapter.ts";

/** Undefined where none was measured, which is not the same as none of it having run. */
export function coverageOf(findings: Findings | undefined): Findings["coverage"] | undefined {
  return findings && !findings.loadFailure && adapterOf(findings.file).open ? findings.coverage : undefined;
}
