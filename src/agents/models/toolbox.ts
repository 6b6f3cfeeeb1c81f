import { readFile as readBytes } from "node:fs/promises";
import * as z from "zod";
import type { Agent } from "../agent.ts";
import { readFile, runCommand, useTool, writeFile } from "../tools.ts";
import { locate, readableUnder, refuse, refuseSecret, spell } from "./paths.ts";
import { outcomeText } from "./prompt.ts";
import { objectionTo } from "./screen.ts";
import { type Tool, tool } from "./tool.ts";
import { vaultOf } from "./vault.ts";

const path: z.ZodString = z.string();

const read: Tool = tool(
  "read_file",
  "Reads a file of the original project, from a line on. Only for context that you lack.",
  z.object({ path, line: z.number().int().min(1).optional() }),
  async (agent, { path, line = 1 }) => {
    const target = locate(agent, path);
    refuseSecret(agent, target);
    const lines = shown(agent, await readFile(agent, target)).split("\n");
    return lines.slice(line - 1).join("\n");
  },
);

const list: Tool = tool(
  "list_files",
  "Lists the files under a folder.",
  z.object({ path: path.optional() }),
  (agent, { path = "." }) =>
    useTool(agent, "list_files", [], async () => {
      const files = await readableUnder(agent, locate(agent, path));
      return files.map((file) => spell(agent, file)).join("\n") || "There is no file here that you may read.";
    }),
);

const search: Tool = tool(
  "search_files",
  "Finds the lines that hold a literal text.",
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
);

const run: Tool = tool(
  "run_command",
  "Runs [program, ...arguments] in a sandbox, with no shell.",
  z.object({ command: z.array(z.string()).min(1) }),
  async (agent, { command }) => {
    const objection = objectionTo(command);
    if (objection) refuse(agent, objection);
    return outcomeText(await runCommand(agent, command));
  },
);

/** For a model whose answer is its work. A role gets one of them by listing it under `calls`. */
export const contextTools: Tool[] = [read, search, run];

/** `written` collects the files that they write. */
export function allTools(written: Set<string>): Tool[] {
  const write = tool(
    "write_file",
    "Writes a whole file.",
    z.object({ path, text: z.string() }),
    async (agent, input) => {
      const target = locate(agent, input.path);
      await writeFile(agent, target, input.text);
      written.add(target);
      return "Written.";
    },
  );
  return [...contextTools, list, write];
}

/** Secrets are hidden before the text is cut or searched: a part of one has no shape to be known by. */
function shown({ stage }: Agent, bytes: Buffer): string {
  return bytes.includes(0) ? "(not a text file)" : vaultOf(stage).hide(bytes.toString());
}
