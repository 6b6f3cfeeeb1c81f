import type { Agent } from "../agents/agent.ts";
import { locate, readableUnder, spell } from "../agents/models/paths.ts";
import type { Announcement } from "../agents/subagent.ts";
import { readFile, runCommand, useTool, writeFile } from "../agents/tools.ts";
import { untilAborted } from "../run/until-aborted.ts";

/** A function that does a role's task, and returns a summary. */
export type Mind = (brief: Brief) => string | Promise<string>;

export interface Brief {
  prompt: string;
  task: string;
  /** From the project's root. */
  files: string[];
  tools: Tools;
  signal?: AbortSignal;
}

/** Paths lead from the project's root, or start with `{work}/` or `{scratch}/`. A call beyond the matrix rejects with a `Refusal`. */
export interface Tools {
  readFile(path: string): Promise<string>;
  listFiles(folder?: string): Promise<string[]>;
  writeFile(path: string, data: string | Uint8Array): Promise<void>;
  /** A program and its arguments, run in the sandbox. */
  runCommand(command: string[]): Promise<{ exitCode: number | null; stdout: string; stderr: string }>;
}

export async function runMind(agent: Agent, mind: Mind, card: Pick<Brief, "task" | "files">): Promise<Announcement> {
  const { signal } = agent.stage;
  const summary = await untilAborted(
    mind({ ...card, prompt: agent.role.prompt, tools: toolsOf(agent), signal }),
    signal,
  );
  return { status: summary ? "done" : "nothing", summary: summary ?? "", paths: {} };
}

function toolsOf(agent: Agent): Tools {
  return {
    readFile: async (path) => (await readFile(agent, locate(agent, path))).toString(),
    listFiles: (folder = ".") =>
      useTool(agent, "list_files", [], async () =>
        (await readableUnder(agent, locate(agent, folder))).flatMap((file) => spell(agent, file) ?? []),
      ),
    writeFile: async (path, data) => writeFile(agent, locate(agent, path), data),
    runCommand: async (command) => runCommand(agent, command),
  };
}
