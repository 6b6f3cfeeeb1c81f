import { CommanderError } from "commander";
import { inertInLogs, visible } from "../../reports/text.ts";
import { OpenQuestion } from "../goal/clarify-open.ts";
import { UsageError } from "../run/errors.ts";
import { explained, messageOf } from "../run/machine-faults.ts";
import type { Status } from "../run/record.ts";

export interface OutputFlags {
  json?: boolean;
}

export const exitCodes: Record<Status, number> = {
  same: 0,
  delivered: 0,
  unchanged: 0,
  passed: 0,
  differs: 1,
  "needs-human": 1,
  failed: 1,
  error: 2,
  unverified: 3,
};

/** Ends a command: the object for `--json`, else the text, and the exit code of its status. */
export function printResult(result: { status: Status }, text: string, flags: OutputFlags): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result, null, 2) : text.trimEnd()}\n`);
  process.exitCode = exitCodes[result.status];
}

/** A user's mistake is one message. Only a fault of ours keeps its stack. */
export function printError(thrown: unknown, json: boolean): void {
  const error = explained(thrown);
  const expected = explain(error);
  const summary = expected ?? messageOf(error);
  const stack = !expected && error instanceof Error ? `\n${error.stack}` : "";
  process.stderr.write(`error: ${printable(summary + stack)}\n`);
  const open = error instanceof OpenQuestion && { id: error.id, workDir: error.workDir, question: error.question };
  if (json) printResult({ status: "error", ...{ summary, ...open } }, "", { json });
  process.exitCode = exitCodes.error;
}

/** Names and messages come from users' code, and must not steer the terminal. */
export function printable(text: string): string {
  return inertInLogs(visible(text.replaceAll("\r\n", "\n")));
}

function explain(error: unknown): string | undefined {
  if (error instanceof UsageError) return error.message;
  if (error instanceof CommanderError) {
    if (error.code === "commander.help") return "Name a command, as in: xiyou refactor src/utils.py";
    return `${error.message.replace(/^error: /, "")}\nSee xiyou --help.`;
  }
  return undefined;
}
