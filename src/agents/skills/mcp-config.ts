import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { UsageError } from "../../run/errors.ts";
import { settingsFolder } from "../../run/user-settings.ts";

export interface McpServer {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

const schema = z.object({
  mcpServers: z.record(
    z.string().regex(/^[\w-]{1,32}$/),
    z.object({
      command: z.string("give the command that starts the server; only stdio servers are supported").min(1),
      args: z.array(z.string()).default([]),
      env: z.record(z.string(), z.string()).default({}),
    }),
  ),
});

/** A server runs with the user's rights, so only the user's own file can name one: never a project or a skill. */
export function configuredServers(): McpServer[] {
  // A server starts here too, since `npx` or `python -m` in the project would run the project's code.
  const cwd = settingsFolder();
  const path = join(cwd, "mcp.json");
  if (!existsSync(path)) return [];
  try {
    const { mcpServers } = schema.parse(JSON.parse(readFileSync(path, "utf8").trim()));
    return Object.entries(mcpServers).map(([name, server]) => ({ name, cwd, ...server }));
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : "it cannot be read as JSON.";
    throw new UsageError(`${path}: ${cause}`);
  }
}
