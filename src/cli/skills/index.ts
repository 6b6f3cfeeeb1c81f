import type { Command } from "commander";
import { addCommand } from "./add.ts";
import { approveCommand } from "./approve.ts";
import { listCommand } from "./list.ts";
import { completeCommand, phasesCommand, reopenCommand } from "./phases.ts";
import { removeCommand } from "./remove.ts";
import { runCommand } from "./run.ts";
import { scanCommand } from "./scan.ts";
import { showCommand } from "./show.ts";
import { validateCommand } from "./validate.ts";

// biome-ignore format: one to a line
const commands: ((skills: Command) => Command)[] = [
  listCommand,
  showCommand,
  validateCommand,
  scanCommand,
  runCommand,
  phasesCommand,
  reopenCommand,
  completeCommand,
  addCommand,
  approveCommand,
  removeCommand,
];

export function skillsCommand(program: Command): Command {
  const skills = program.command("skills").description("list, check, add and run Agent Skills");
  for (const add of commands) add(skills).option("--json", "print one JSON object on stdout");
  // `skills` has a `--json` too, and takes it wherever it stands.
  return skills.hook("preAction", (_, chosen) => void chosen.setOptionValue("json", skills.opts().json));
}
