import { existsSync } from "node:fs";
import { mkdir, readFile as readBytes } from "node:fs/promises";
import { join } from "node:path";
import type { Finished } from "../../sandbox/types.ts";
import { readSources } from "../languages/source.ts";
import type { ProjectPath, Sources } from "../languages/types.ts";
import { filesUnder, pathWithin, readJson, writeAtomically } from "../run/files.ts";
import type { Agent } from "./agent.ts";
import type { Access, Places } from "./permissions.ts";

/** Does some work as a named tool: only if the role may call it and has these rights, and on the record. */
export function useTool<T>(
  agent: Agent,
  name: string,
  needs: Access[],
  work: (agent: Agent) => T | Promise<T>,
): Promise<T> {
  return agent.call({ name, needs: () => needs, run: async (_, caller) => work(caller) }, undefined);
}

export function reading(...paths: string[]): Access[] {
  return paths.map((target) => ({ kind: "read", target }));
}

export function readingOriginals(agent: Agent, files: ProjectPath[]): Access[] {
  return reading(...files.map((file) => join(agent.stage.workspace.original, file)));
}

export function readOriginals(agent: Agent, files: ProjectPath[]): Promise<Sources> {
  return useTool(agent, "read_source", readingOriginals(agent, files), ({ stage }) =>
    readSources(stage.workspace, files),
  );
}

export function readFile(agent: Agent, path: string): Promise<Buffer> {
  return useTool(agent, "read_file", reading(path), () => readBytes(path));
}

export function listFiles(agent: Agent, folder: string): Promise<string[]> {
  return useTool(agent, "list_files", reading(folder), () => filesUnder(folder));
}

export function writeFile(agent: Agent, path: string, data: string | Uint8Array): Promise<void> {
  return useTool(agent, "write_file", [{ kind: "write", target: path }], ({ stage: { work } }) =>
    pathWithin(work.path, path) !== undefined && pathWithin(work.state, path) === undefined
      ? work.write(path, data)
      : writeAtomically(path, data),
  );
}

/** Runs a program in the sandbox, which sees the folders that the role's matrix grants whole. */
export function runCommand(agent: Agent, [program = "", ...args]: string[]): Promise<Finished> {
  return useTool(agent, "run_command", [{ kind: "exec", target: "command" }], async (caller) => {
    const { workspace, sandbox } = caller.job;
    const { scratch, python } = workspace;
    const [original = workspace.original] = caller.stage.places.original;
    const read = await foldersFor(caller, "read");
    const home = join(scratch, "commands");
    await mkdir(home, { recursive: true });
    const known = program === "node" ? process.execPath : /^python3?$/.test(program) ? python?.executable : undefined;
    return sandbox.run({
      purpose: "command",
      command: known ? [known, ...args] : ["/usr/bin/env", "--", program, ...args],
      cwd: read.includes(original) ? original : scratch,
      read,
      write: [...new Set([home, ...(await foldersFor(caller, "write"))])],
      env: python && { ...python.env, PYTHONPATH: python.importRoots.map((each) => join(original, each)).join(":") },
      limits: { seconds: 120 },
    });
  });
}

/** The folders that the matrix grants whole. A sandbox cannot follow a finer pattern, so those are left out. */
async function foldersFor(agent: Agent, kind: "read" | "write"): Promise<string[]> {
  const { role, stage } = agent;
  const folders = role.own[kind].flatMap((pattern) => {
    const [, place, under = ""] = /^\{(\w+)\}((?:\/[^*?[\]{}()!]+)?)\/\*\*$/.exec(pattern) ?? [];
    return place ? (stage.places[place as keyof Places] ?? []).map((top) => join(top, under)) : [];
  });
  const granted = folders.filter((target) => !agent.refusal({ kind, target }));
  if (kind === "write") for (const folder of granted) await mkdir(folder, { recursive: true });
  return granted.filter((folder) => existsSync(folder));
}

/** The path of a JSON file that one role saved for another, typed by what it holds. */
export type Note<T> = string & { readonly holds?: T };

/** A path in the role's own part of the run's state. */
export function ownPath(agent: Agent, ...path: string[]): string {
  return join(agent.stage.work.state, agent.role.name, ...path);
}

export async function writeNote<T>(agent: Agent, name: string, value: T): Promise<Note<T>> {
  const path = ownPath(agent, `${name}.json`);
  await writeFile(agent, path, JSON.stringify(value));
  return path;
}

export function readNote<T>(agent: Agent, path: Note<T>): Promise<T> {
  return useTool(agent, "read_note", reading(path), () => readJson<T>(path));
}

/** One at a time: a large run has more notes than a process may have open files. */
export async function readNotes<T>(agent: Agent, paths: Note<T>[]): Promise<T[]> {
  const values: T[] = [];
  for (const path of paths) values.push(await readNote(agent, path));
  return values;
}
