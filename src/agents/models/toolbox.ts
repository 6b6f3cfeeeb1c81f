import { readFile as readBytes } from "node:fs/promises";
import * as z from "zod";
import type { Agent } from "../agent.ts";
import { readFile, runCommand, useTool, writeFile } from "../tools.ts";
import { locate, readableUnder, refuse, refuseSecret, spell } from "./paths.ts";
import { objectionTo } from "./screen.ts";
import { vaultOf } from "./vault.ts";

export interface Tool {
  /** As a matrix lists it under `calls`. */
  name: string;
  description: string;
  schema: z.ZodType;
  /** `written` collects the files that it writes. */
  use(agent: Agent, input: unknown, written: Set<string>): Promise<string>;
}

const path: z.ZodString = z.string().describe("From the project's root, or from {work}/ or {scratch}/.");

export const toolbox: Tool[] = [
  tool(
    "read_file",
    "Reads a text file.",
    z.object({ path, line: z.number().int().min(1).optional().describe("The line to start at.") }),
    async (agent, { path, line = 1 }) => {
      const target = locate(agent, path);
      refuseSecret(agent, target);
      const lines = shown(agent, await readFile(agent, target)).split("\n");
      return lines.slice(line - 1).join("\n");
    },
  ),
  tool("list_files", "Lists the files under a folder.", z.object({ path: path.optional() }), (agent, { path = "." }) =>
    useTool(agent, "list_files", [], async () => {
      const files = await readableUnder(agent, locate(agent, path));
      return files.map((file) => spell(agent, file)).join("\n") || "There is no file here that you may read.";
    }),
  ),
  tool(
    "search_files",
    "Finds the lines that hold a text, taken literally.",
    z.object({ text: z.string().min(1), path: path.optional() }),
    (agent, { text, path = "." }) =>
      useTool(agent, "search_files", [], async () => {
        const hits: string[] = [];
        for (const file of await readableUnder(agent, locate(agent, path))) {
          const bytes = await readBytes(file);
          if (!bytes.includes(text)) continue;
          for (const [index, line] of shown(agent, bytes).split("\n").entries()) {
            if (line.includes(text)) hits.push(`${spell(agent, file)}:${index + 1}: ${line.slice(0, 200)}`);
          }
        }
        return hits.join("\n") || "No line holds that.";
      }),
  ),
  tool("write_file", "Writes a whole file.", z.object({ path, text: z.string() }), async (agent, input, written) => {
    const target = locate(agent, input.path);
    await writeFile(agent, target, input.text);
    written.add(target);
    return "Written.";
  }),
  tool(
    "run_command",
    "Runs a program in a sandbox, with no shell.",
    z.object({ command: z.array(z.string()).min(1).describe("The program, then its arguments.") }),
    async (agent, { command }) => {
      const objection = objectionTo(command);
      if (objection) refuse(agent, objection);
      const { exitCode, stoppedBy, stdout, stderr } = await runCommand(agent, command);
      return `${stoppedBy ? `Stopped (${stoppedBy}).` : `Exit code ${exitCode}.`}\n${stdout}${stderr}`;
    },
  ),
];

function tool<Input>(
  name: string,
  description: string,
  schema: z.ZodType<Input>,
  use: (agent: Agent, input: Input, written: Set<string>) => Promise<string>,
): Tool {
  return { name, description, schema, use: async (agent, input, written) => use(agent, schema.parse(input), written) };
}

/** Secrets are hidden before the text is cut or searched: a part of one has no shape to be known by. */
function shown({ stage }: Agent, bytes: Buffer): string {
  return bytes.includes(0) ? "(not a text file)" : vaultOf(stage).hide(bytes.toString());
}
