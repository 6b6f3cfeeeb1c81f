import { type Command, InvalidArgumentError, Option } from "commander";
import { durationAdvice, millisecondsIn } from "../run/duration.ts";

/** The heading in `--help` of the flags that have none of their own. */
const ungrouped: string = "Options:";

/** The flags that every kind of run takes. They fill `RunOptions`. */
export function withRunFlags(command: Command): Command {
  command
    .option("--work-dir <dir>", "where the results go (default: .xiyou/runs/<id>)")
    .option("--python <path>", "the Python interpreter (default: the project's environment, else python3)")
    .option("--test-framework <name>", "pytest, unittest, jest, vitest or node:test (default: the project's)")
    .option("--test-command <cmd>", "the project's own test command, run in the sandbox")
    .option("--seed <n>", "the seed of the search for inputs (default: 1)", wholeNumber);
  return withSandboxFlags(command);
}

/** The flags that widen the sandbox. */
export function withSandboxFlags(command: Command): Command {
  return command
    .optionsGroup("Sandbox:")
    .option("--env <name>", "let this environment variable into the sandbox (repeatable)", repeated)
    .option("--allow-read <path>", "let the sandbox read this path (repeatable)", repeated)
    .option("--allow-network", "let the sandbox use the network")
    .option("--no-sandbox", "run the project's code unconfined; the report records it")
    .optionsGroup(ungrouped);
}

/** The flags of `verify`, `pin` and `gate`. They fill `ExamineOptions`. */
export function withExamineFlags(command: Command, usualBudget: string = "10s"): Command {
  return withRunFlags(
    command
      .option("--budget <time>", `the longest search for inputs, per file (default: ${usualBudget})`, duration)
      .option("--strength", "seed faults into the code, and report how many the saved tests catch"),
  );
}

/** The flags that choose models. They fill `ModelOptions`. */
export function withModelFlags(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .option("--model <provider:name>", "send code to this openai, anthropic or ollama model (default: none)")
    .option("--base-url <url>", "that model's server, such as any OpenAI-compatible one")
    .option("--fallback-model <provider:name>", "the model to ask when that one cannot answer")
    .option("--top-model <provider:name>", "the model for the advanced flow (default: the provider's top tier)")
    .option("--model-timeout <time>", "the longest wait for one answer (default: 4m)", duration)
    .option("--max-tokens <n>", "stop before the run's tokens pass this", wholeNumber)
    .option("--max-cost <dollars>", "stop before the run's cost passes this", dollars)
    .option("--approve-cost <dollars>", "ask first if the estimated cost is over this (default: 100)", dollars)
    .optionsGroup(ungrouped);
}

/** The flags that put an outside agent in Wukong's place. */
export function withAgentFlags(command: Command): Command {
  return command
    .optionsGroup("Outside agent:")
    .option("--agent-command <cmd>", "a coding agent to do the work; it runs outside the sandbox, with your rights")
    .option("--agent-timeout <time>", "the longest that one attempt of that agent may take (default: 30m)", duration)
    .optionsGroup(ungrouped);
}

/** The flags that answer Clarify. They fill `Replies`. */
export function withClarifyFlags(command: Command): Command {
  return command
    .optionsGroup("Opening questions:")
    .option("--agreement <file>", "a YAML or JSON file of answers")
    .option("--answer <id=text>", "answer one question (repeatable)", answer)
    .option("-y, --yes", "take the proposed answer to every other question")
    .optionsGroup(ungrouped);
}

function answer(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, id, reply = ""] = /^([\w-]+)=(.*)$/s.exec(text) ?? [];
  if (!id) throw new InvalidArgumentError("Give the question's id and the answer, such as budget=20m.");
  return { ...earlier, [id]: reply };
}

export function anyNumber(text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw new InvalidArgumentError("Give a number, such as 0.25.");
  return Number(text);
}

export function flowFlag(): Option {
  const description = "full adds a reviewer and an auditor; advanced also uses --top-model (default: simple)";
  return new Option("--flow <name>", description).choices(["simple", "full", "advanced"]);
}

function dollars(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Give US dollars as a number, such as 2.50.");
  return Number(text);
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
