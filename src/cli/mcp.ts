import type { Command } from "commander";
import type { ServerOptions } from "../mcp/types.ts";
import { flowFlag, repeated, withAgentFlags, withModelFlags, withRunFlags } from "./flags.ts";
import type { OutputFlags } from "./output.ts";

export function mcpCommand(program: Command): Command {
  const command = program
    .command("mcp")
    .description("serve verify, gate, pin and refactor to another agent, over stdio")
    .option("--root <dir>", "a folder that the tools may work in (repeatable; default: this project)", repeated);
  return withRunFlags(withModelFlags(withAgentFlags(command)).addOption(flowFlag())).action(
    async ({ json: _, ...options }: ServerOptions & OutputFlags) => {
      const { serve } = await import("../mcp/server.ts");
      await serve({ ...options, cwd: process.cwd() });
    },
  );
}
