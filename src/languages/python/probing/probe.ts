import { rm } from "node:fs/promises";
import { type Channel, ProbeEnded } from "../../probing/channel.ts";
import type { SavedStep } from "../../probing/inputs.ts";
import type { Manner, Played, Script } from "../../probing/specimen.ts";
import type { JobContext, ProjectPath, Sources } from "../../types.ts";
import type { Opened } from "./answers.ts";
import { keepProbeProcess, type ProbeProcess, takeProbeProcess } from "./process.ts";
import { IMPORTS } from "./script/values.ts";
import type { Target } from "./target.ts";

const USUAL_TURNS = 5000;
const IMPORT_SECONDS = 60;
/** For the rest of a batch, once a scenario has killed its process. Each of the others may do so too. */
const MS_AFTER_A_CRASH = 5000;

/** Attributes that only one version has as such. */
export interface AttributeView {
  hidden: string[];
  computed: string[];
}

/** A Python process in the sandbox that holds one version of a module. */
export class PythonProbe {
  view: AttributeView = { hidden: [], computed: [] };
  turns: number = USUAL_TURNS;
  readonly opened: Promise<Opened>;
  private readonly process: ProbeProcess;
  private isFresh = true;

  constructor(
    private readonly context: JobContext,
    target: Target,
    texts: Sources,
    companions: ProjectPath[] = [],
  ) {
    const { workspace, sandbox } = context;
    const request = JSON.stringify({
      ...target,
      project: workspace.original,
      texts,
      companions,
      imports: IMPORTS,
      allowNetwork: sandbox.widening.network,
    });
    this.process = takeProbeProcess(context, request);
    this.process.loaded ??= { request, answer: this.open(request) };
    this.opened = this.process.loaded.answer.then((answer) => structuredClone(answer));
  }

  private get channel(): Channel {
    return this.process.channel;
  }

  async play(scripts: Script[], manner: Manner = {}): Promise<Played[]> {
    const played: Played[] = [];
    let { until = Number.POSITIVE_INFINITY } = manner;
    // A scenario that kills its process cuts the answer short.
    while (played.length < scripts.length) {
      const { turns = this.turns, patient = false, detailed = false, reordered: reorder = false } = manner;
      // Long loops on every input are mostly a table built on first use, which is too dear to build for each scenario.
      const keepState = this.turns > USUAL_TURNS && !manner.apart;
      const request = {
        scenarios: scripts.slice(played.length),
        turns,
        patient,
        detailed,
        reorder,
        keepState,
        until: Number.isFinite(until) ? (Date.now() + until - performance.now()) / 1000 : null,
        ...this.view,
      };
      const fork = manner.apart || reorder ? "apart" : this.isFresh ? "anew" : "warm";
      this.isFresh &&= fork === "apart";
      played.push(...(await this.channel.ask<Played[]>(`${fork} ${JSON.stringify(request)}`)));
      until = Math.min(until, performance.now() + MS_AFTER_A_CRASH);
    }
    return played.slice(0, scripts.length);
  }

  async record(tests: ProjectPath[], hasPytest: boolean, script?: string): Promise<SavedStep[][]> {
    const [calls] = await this.channel.ask<unknown[]>(`apart ${JSON.stringify({ tests, hasPytest, script })}`);
    // Tests that kill their process leave an ending in place of the calls.
    return Array.isArray(calls) ? calls : [];
  }

  async close(isNeededAgain: boolean = false): Promise<void> {
    if (isNeededAgain && keepProbeProcess(this.context, this.process)) return;
    await this.channel.close();
    await rm(this.process.folder, { recursive: true, force: true });
  }

  private async open(request: string): Promise<Opened> {
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      void this.channel.close();
    }, IMPORT_SECONDS * 1000);
    try {
      return await this.channel.ask<Opened>(request);
    } catch (error) {
      if (!(error instanceof ProbeEnded)) throw error;
      return {
        failure: late ? `importing it takes more than ${IMPORT_SECONDS} s` : `while it was imported, ${error.message}`,
      };
    } finally {
      clearTimeout(timer);
    }
  }
}
