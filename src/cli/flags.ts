import { type Command, InvalidArgumentError } from "commander";
import { durationAdvice, millisecondsIn } from "../run/duration.ts";

/** The flags that every kind of run takes. They fill `RunOptions`. */
export function withRunFlags(command: Command): Command {
  return command
    .option("--work-dir <dir>", "where the results go (default: .xiyou/runs/<id>)")
    .option("--python <path>", "the Python interpreter (default: the project's environment, else python3)")
    .option("--test-framework <name>", "pytest, unittest, jest, vitest or node:test (default: the project's)")
    .option("--test-command <cmd>", "the project's own test command, run in the sandbox")
    .option("--seed <n>", "the seed of the search for inputs (default: 1)", wholeNumber)
    .option("--env <name>", "let this environment variable into the sandbox (repeatable)", repeated)
    .option("--allow-read <path>", "let the sandbox read this path (repeatable)", repeated)
    .option("--allow-network", "let the sandbox use the network")
    .option("--no-sandbox", "run the project's code unconfined; the report records it");
}

/** The flags of `verify` and `pin`. They fill `ExamineOptions`. */
export function withExamineFlags(command: Command): Command {
  return withRunFlags(
    command
      .option("--budget <time>", "the longest search, per file (default: 10s)", duration)
      .option("--strength", "seed faults into the code, and report how many the saved tests catch"),
  );
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("Give a whole number, such as 3.");
  return Number(text);
}

export function duration(text: string): number {
  const milliseconds = millisecondsIn(text);
  if (milliseconds === undefined) throw new InvalidArgumentError(durationAdvice);
  return milliseconds;
}

export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(/[,，、]/).map((item) => item.trim())].filter(Boolean);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
