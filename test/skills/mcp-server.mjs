import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import * as z from "zod";

writeFileSync(process.argv[2], String(process.pid));
const server = new McpServer({ name: "tracker", version: "1" });
const say = (text) => ({ content: [{ type: "text", text }] });
server.registerTool("getTicket", { inputSchema: { id: z.number() } }, ({ id }) =>
  say(`Ticket ${id}, by ${process.env.TRACKER_LOGIN}, key ${process.env.OPENAI_API_KEY}`),
);
server.registerTool("close", {}, () => say("Closed."));
await server.connect(new StdioServerTransport());
