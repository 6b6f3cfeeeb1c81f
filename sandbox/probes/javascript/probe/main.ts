/** Loads one version of a module inside the sandbox, makes the calls that it is sent, and reports what it saw. */

import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Played } from "../../../../src/languages/probing/specimen.ts";
import { Isolated, NEEDS_NODE } from "../isolate/isolated.ts";
import { fence } from "../support/fence.ts";
import { nodeWorlds } from "../support/node-host.ts";
import { NodeModules } from "../support/node-modules.ts";
import { type Opened, type OpenRequest, type PlayRequest, Session } from "./session.ts";

export type { Opened, OpenRequest, PlayRequest };

/** With no answer, the isolate ran out of time or memory. */
export interface Reply<Answer> {
  ranIn: "isolate" | "process";
  answer?: Answer;
}

/** Starts in an isolate where there is one, and moves to this process for good once the module needs Node. */
class Probe {
  private readonly modules: NodeModules;
  private isolated?: Isolated;
  private session?: Session;

  constructor(
    private readonly request: OpenRequest,
    isolatedVm: string | undefined,
  ) {
    const { project, packagesIn, texts } = request;
    const byPath = new Map(Object.entries(texts).map(([path, text]) => [join(project, path), text]));
    this.modules = new NodeModules(project, packagesIn, byPath);
    if (isolatedVm) this.isolated = new Isolated(isolatedVm, this.modules, request);
  }

  async open(): Promise<Reply<Opened>> {
    const answer = this.isolated ? this.isolated.open() : NEEDS_NODE;
    // Why a module does not load is for Node to say.
    if (answer !== NEEDS_NODE && !answer?.failure) return { ranIn: "isolate", answer };
    return { ranIn: "process", answer: await this.openHere() };
  }

  async play(request: PlayRequest): Promise<Reply<Played[]>> {
    const answer = this.isolated ? this.isolated.play(request) : NEEDS_NODE;
    if (answer !== NEEDS_NODE) return { ranIn: "isolate", answer };
    if (!this.session) await this.openHere();
    return { ranIn: "process", answer: await this.session?.play(request) };
  }

  private openHere(): Promise<Opened> {
    const { project, file, variables, allowNetwork } = this.request;
    this.isolated?.close();
    this.isolated = undefined;
    fence.allowsNetwork = allowNetwork;
    const world = nodeWorlds({ project, file: join(project, file), modules: this.modules, variables })();
    this.session = new Session(world, this.request);
    return this.session.open();
  }
}

async function serve([isolatedVm]: string[]): Promise<void> {
  // The world replaces the process's streams, and code under test may replace more.
  const [{ stdin, stdout }, { parse, stringify }] = [process, JSON];
  let probe: Probe | undefined;
  for await (const line of createInterface({ input: stdin })) {
    const isOpen = probe !== undefined;
    probe ??= new Probe(parse(line) as OpenRequest, isolatedVm);
    stdout.write(`${stringify(await (isOpen ? probe.play(parse(line) as PlayRequest) : probe.open()))}\n`);
  }
}

const exit = process.exit.bind(process);
// The world takes unhandled rejections for the module's, so the probe's own would leave its caller waiting.
serve(process.argv.slice(2)).catch(() => exit(1));
