import type { Outcome } from "../../skills/trust/vet.ts";
import { type OutputFlags, printable, printResult } from "../output.ts";

/** Runs a change to the project's skills, and prints what came of it. */
export async function printOutcome(change: (root: string) => Promise<Outcome>, flags: OutputFlags): Promise<void> {
  const { findRoot } = await import("../../run/workspace/find-root.ts");
  const outcome = await change(findRoot(process.cwd()));
  const findings = outcome.findings.map(
    ({ skill, file, line, blocks, message }) => `${skill}/${file}:${line}: ${blocks ? "blocks" : "note"}: ${message}`,
  );
  printResult(outcome, printable([...findings, outcome.summary].join("\n")), flags);
}
