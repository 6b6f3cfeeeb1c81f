/** Loads one version of a module inside the sandbox, makes the calls that it is sent, and reports what it saw. */

import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Played, Script } from "../../../../src/languages/probing/specimen.ts";
import { view } from "../support/describe.ts";
import { fence } from "../support/fence.ts";
import { journal, record } from "../support/journal.ts";
import { Loader } from "../support/loader.ts";
import { World } from "../support/world.ts";
import { Player, type Style } from "./player.ts";
import { type Member, survey } from "./survey.ts";
import { trace } from "./trace.ts";

export interface OpenRequest {
  project: string;
  /** Where `node_modules` is looked for. */
  packagesIn: string;
  file: string;
  /** The file's own is instrumented. */
  texts: Record<string, string>;
  alias: string;
  hidden: string[];
  variables: string[];
  isAsync: boolean;
  allowNetwork: boolean;
}

export interface Opened {
  failure?: string;
  members?: Member[];
  hits?: number[];
  asked?: string[];
}

export interface PlayRequest extends Style {
  scripts: Script[];
}

async function serve(): Promise<void> {
  const write = process.stdout.write.bind(process.stdout);
  let player: Player | undefined;
  for await (const line of createInterface({ input: process.stdin })) {
    if (!player) {
      const [opened, made] = open(JSON.parse(line) as OpenRequest);
      player = made;
      write(`${JSON.stringify(opened)}\n`);
      continue;
    }
    const request = JSON.parse(line) as PlayRequest;
    const played: Played[] = [];
    for (const script of request.scripts) played.push(await player.play(script, request));
    write(`${JSON.stringify(played)}\n`);
  }
}

function open({
  project,
  packagesIn,
  file,
  texts,
  alias,
  hidden,
  variables,
  isAsync,
  allowNetwork,
}: OpenRequest): [Opened, Player] {
  const loader = new Loader(
    project,
    new Map(Object.entries(texts).map(([path, text]) => [join(project, path), text])),
    packagesIn,
  );
  const passedOn = Object.fromEntries(variables.map((name) => [name, process.env[name]]));
  Object.defineProperty(globalThis, "$xy", { value: trace });
  view.hidden = new Set(hidden);
  fence.allowsNetwork = allowNetwork;
  // Standard output carries the answers. What code writes there directly cannot be told from the test runner's own, so it is not compared.
  process.stdout.write = () => {
    journal.stoppedFor ??= "writes to process.stdout, which is not compared yet";
    return true;
  };
  process.on("uncaughtException", (error) => record("uncaught errors", error.name));
  const world = new World(loader, project, join(project, file), passedOn).open();
  const player = new Player(world, alias, isAsync);
  try {
    return [{ members: survey(world.load()), hits: [...trace.hits], asked: [...journal.asked] }, player];
  } catch (error) {
    return [{ failure: String(error).split("\n")[0]?.replaceAll(`${project}/`, "") }, player];
  }
}

void serve();
