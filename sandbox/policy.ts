import { existsSync, mkdirSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { UsageError } from "../src/run/errors.ts";
import { DEFAULT_LIMITS, underLimits } from "./limits.ts";
import { realPaths } from "./paths.ts";
import { type Rule, rulesFor } from "./rules.ts";
import { systemPaths } from "./system.ts";
import type { Launch, Limits, Widening } from "./types.ts";

/** A launch in the terms that back ends share. */
export interface Policy {
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** On real paths, parents first. The deepest rule over a path decides, and a path under none is refused. */
  rules: Rule[];
  /** The paths as they were spelled, which may lead through symbolic links. */
  spelled: string[];
  network: boolean;
  limits: Limits;
}

export function policyFor(launch: Launch, widening: Widening, hidden: string[]): Policy {
  const [executable = ""] = launch.command;
  if (!isAbsolute(executable) || !existsSync(executable)) {
    throw new UsageError(`Cannot run "${executable}": it is not the absolute path of a program.`);
  }
  const [cwd] = realPaths([launch.cwd]);
  if (cwd === undefined) throw new UsageError(`Cannot run in ${launch.cwd}: there is no such folder.`);
  const env = environmentFor(launch, executable, widening);
  const limits = { ...DEFAULT_LIMITS };
  for (const name of Object.keys(limits) as (keyof Limits)[]) limits[name] = launch.limits?.[name] ?? limits[name];
  const read = [...systemPaths(widening.network), executable, ...launch.read, ...widening.read];
  return {
    command: underLimits(launch.command, limits),
    cwd,
    env,
    rules: rulesFor(realPaths(read), realPaths(launch.write), realPaths(hidden)),
    spelled: [...read, ...launch.write, launch.cwd],
    network: widening.network,
    limits,
  };
}

function environmentFor(launch: Launch, executable: string, widening: Widening): Record<string, string> {
  const passed = Object.entries(process.env).filter(([name]) => widening.env.includes(name));
  return {
    PATH: `${dirname(executable)}:/usr/local/bin:/usr/bin:/bin`,
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    HOME: scratchFolder(launch, ".xiyou-home"),
    TMPDIR: scratchFolder(launch, ".xiyou-tmp"),
    // Importing numpy reserves a buffer for each core, which on a large machine exceeds the memory limit.
    OPENBLAS_NUM_THREADS: "1",
    ...(Object.fromEntries(passed) as Record<string, string>),
    ...launch.env,
  };
}

function scratchFolder(launch: Launch, name: string): string {
  const [scratch] = launch.write;
  if (scratch === undefined) return "/nonexistent";
  const folder = resolve(scratch, name);
  if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
  return folder;
}

export const noWidening: Widening = { env: [], read: [], network: false };

export function isWidened({ env, read, network }: Widening): boolean {
  return network || env.length + read.length > 0;
}
