import { Command, CommanderError } from "commander";
import { about } from "../run/about.ts";
import { applyCommand } from "./apply.ts";
import { designTestsCommand } from "./design-tests.ts";
import { doctorCommand } from "./doctor.ts";
import { gateCommand } from "./gate.ts";
import { developCommand, optimizeCommand } from "./goal.ts";
import { mcpCommand } from "./mcp.ts";
import { printError } from "./output.ts";
import { pinCommand } from "./pin.ts";
import { planCommand } from "./plan.ts";
import { refactorCommand } from "./refactor.ts";
import { resumeCommand } from "./resume.ts";
import { serveCommand } from "./serve.ts";
import { skillsCommand } from "./skills/index.ts";
import { tasksCommand } from "./tasks/index.ts";
import { verifyCommand } from "./verify.ts";
import { workerCommand } from "./worker.ts";

/** Each imports its work only once it is chosen, so that the others cost nothing. */
const commands: ((program: Command) => Command)[] = [
  refactorCommand,
  verifyCommand,
  gateCommand,
  pinCommand,
  developCommand,
  optimizeCommand,
  planCommand,
  skillsCommand,
  designTestsCommand,
  workerCommand,
  tasksCommand,
  applyCommand,
  resumeCommand,
  doctorCommand,
  mcpCommand,
  serveCommand,
];

const examples: string = `
Examples:
  xiyou refactor src/utils.py   make a tested patch and a report
  xiyou apply                   write that patch to your sources
  xiyou verify old.py new.py    check a change that you made
  xiyou refactor --help         list a command's options

Exit codes: 0 success, 1 a difference or a failed check, 2 could not run, 3 unverified`;

export async function runProgram(args: string[]): Promise<void> {
  const program = buildProgram();
  // A reader that leaves early, as `head` does, must not end the run.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    printError(error, args.includes("--json"));
  }
}

export function buildProgram(): Command {
  const { version, description } = about();
  const program = new Command("xiyou")
    .description(description)
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .addHelpText("after", examples);
  for (const add of commands) add(program).option("--json", "print one JSON object on stdout");
  return program;
}
