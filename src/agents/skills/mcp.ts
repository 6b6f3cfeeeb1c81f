import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { about } from "../../run/about.ts";
import { sha256 } from "../../run/files.ts";
import type { Agent } from "../agent.ts";
import { type Tool, tool } from "../models/tool.ts";
import { vaultOf } from "../models/vault.ts";
import { isListed } from "../permissions.ts";
import { useTool } from "../tools.ts";
import { configuredServers, type McpServer } from "./mcp-config.ts";

/** Starts those of the user's MCP servers that the role may call, and closes them however `body` ends. */
export async function withMcpTools<T>(agent: Agent, body: (tools: Tool[]) => Promise<T>): Promise<T> {
  const { calls } = agent.role.own;
  const mayCall = ({ name }: McpServer): boolean =>
    isListed(calls, `mcp__${name}__`) || calls.some((call) => isListed([`mcp__${name}__*`], call));
  const clients: Client[] = [];
  try {
    const lists = await Promise.all(
      configuredServers()
        .filter(mayCall)
        .map((server) => toolsOf(agent, server, clients)),
    );
    return await body(lists.flat());
  } finally {
    await Promise.allSettled(clients.map((client) => client.close()));
  }
}

/** A server that does not start is left out with a warning: most phases need none. */
async function toolsOf({ stage }: Agent, { name, ...launch }: McpServer, clients: Client[]): Promise<Tool[]> {
  const [{ Client }, { StdioClientTransport }] = await Promise.all([
    import("@modelcontextprotocol/sdk/client/index.js"),
    import("@modelcontextprotocol/sdk/client/stdio.js"),
  ]);
  const { signal, events } = stage;
  for (const value of Object.values(launch.env)) if (value.length >= 8) vaultOf(stage).remember(value);
  const client = new Client({ name: "xiyou", version: about().version });
  clients.push(client);
  try {
    await client.connect(new StdioClientTransport({ ...launch, stderr: "ignore" }), { signal });
    const listed: ListedTool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, { signal });
      listed.push(...page.tools);
      cursor = page.tools.length > 0 && listed.length < 1000 ? page.nextCursor : undefined;
    } while (cursor);
    return listed.map((each) => asTool(client, name, each));
  } catch (error) {
    const message = `The MCP server "${name}" is left out, since it did not start: ${(error as Error).message}`;
    if (!signal?.aborted) events.emit({ type: "warning", message });
    return [];
  }
}

function asTool(client: Client, server: string, listed: ListedTool): Tool {
  const full = `mcp__${server}__${listed.name}`;
  // Providers take at most 64 letters, digits, dashes and underscores for a name.
  const name = /^[\w-]{1,64}$/.test(full)
    ? full
    : `${full.replace(/[^\w-]/g, "_").slice(0, 57)}_${sha256(full).slice(0, 6)}`;
  const use = (agent: Agent, input: Record<string, unknown>): Promise<string> =>
    useTool(agent, name, [], async ({ stage: { signal } }) => {
      const result = await client.callTool({ name: listed.name, arguments: input }, undefined, { signal });
      const { content = [], structuredContent, isError } = result as CallToolResult;
      const text = content.map(textOf).join("\n") || JSON.stringify(structuredContent ?? {});
      return isError ? `Failed: ${text}` : text;
    });
  const guarded = (agent: Agent, input: Record<string, unknown>): Promise<string> =>
    use(agent, input).catch((error: Error) => {
      agent.stage.signal?.throwIfAborted();
      return `Failed: ${error.message}`;
    });
  return { ...tool(name, listed.description ?? "", z.looseObject({}), guarded), parameters: listed.inputSchema };
}

function textOf(part: CallToolResult["content"][number]): string {
  if (part.type === "text") return part.text;
  return part.type === "resource" && "text" in part.resource ? part.resource.text : `(${part.type}, not shown)`;
}
