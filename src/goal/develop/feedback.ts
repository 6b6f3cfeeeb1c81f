import { sha256 } from "../../run/files.ts";
import type { TestRun } from "../types.ts";
import { openTests } from "./terms.ts";

const mostFailures: number = 8;
const mostCharacters: number = 1500;

/** A red run, short enough for a task card. The end of a message is kept, where the error is. */
export function describeFailures(result: TestRun, setAside?: string[]): string {
  const open = openTests(result, setAside);
  const failures = open
    .slice(0, mostFailures)
    .map(({ id, outcome, message }) => `${id} ${outcome === "missing" ? "did not run" : "failed"}${quoted(message)}`);
  const rest = open.length > mostFailures ? [`${open.length - mostFailures} more did not pass.`] : [];
  return [result.summary, ...failures, ...rest].join("\n\n");
}

/** Equal for two runs that fail alike. Numbers are left out: times, lines and addresses change by themselves. */
export function symptomOf(result: TestRun): string {
  const failures = openTests(result).map(({ id, message = "" }) => [id, message.replace(/\S*\/\S*|0x\w+|\d+/g, "")]);
  return sha256(JSON.stringify(failures)).slice(0, 12);
}

function quoted(message: string = ""): string {
  const text = message.trim().slice(-mostCharacters);
  return text && `:\n${text.replace(/^/gm, "    ")}`;
}
