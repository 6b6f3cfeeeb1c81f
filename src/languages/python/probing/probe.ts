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
  private readonly request: string;
  private process: ProbeProcess;
  private isFresh = true;
  private isClosed = false;

  constructor(
    private readonly context: JobContext,
    target: Target,
    texts: Sources,
    companions: ProjectPath[] = [],
  ) {
    const { workspace, sandbox } = context;
    this.request = JSON.stringify({
      ...target,
      project: workspace.original,
      texts,
      companions,
      imports: IMPORTS,
      allowNetwork: sandbox.widening.network,
    });
    this.process = takeProbeProcess(context, this.request);
    this.opened = this.load().then((answer) => structuredClone(answer));
  }

  private get channel(): Channel {
    return this.process.channel;
  }

  async play(scripts: Script[], manner: Manner = {}): Promise<Played[]> {
    const played: Played[] = [];
    let { until = Number.POSITIVE_INFINITY } = manner;
    let most = scripts.length;
    // A scenario that kills its process cuts the answer short.
    while (played.length < scripts.length) {
      const { turns = this.turns, patient = false, detailed = false, reordered: reorder = false } = manner;
      // Long loops on every input are mostly a table built on first use, which is too dear to build for each scenario.
      const keepState = this.turns > USUAL_TURNS && !manner.apart;
      const request = {
        scenarios: scripts.slice(played.length, played.length + most),
        turns,
        patient,
        detailed,
        reorder,
        keepState,
        counts: manner.counts ?? null,
        until: Number.isFinite(until) ? (Date.now() + until - performance.now()) / 1000 : null,
        ...this.view,
      };
      const fork = manner.apart || reorder ? "apart" : this.isFresh ? "anew" : "warm";
      this.isFresh &&= fork === "apart";
      const answer = await this.ask<Played[]>(`${fork} ${JSON.stringify(request)}`);
      if (!(answer instanceof ProbeEnded)) played.push(...answer);
      else if (request.scenarios.length === 1) played.push({ steps: [], ended: answer.deed });
      else {
        // Which of a lost batch was at fault shows only one by one. Neither the budget nor a slow import may hide that.
        await this.load();
        [most, until] = [1, Number.POSITIVE_INFINITY];
      }
      until = Math.min(until, performance.now() + MS_AFTER_A_CRASH);
    }
    return played.slice(0, scripts.length);
  }

  async record(tests: ProjectPath[], hasPytest: boolean, script?: string): Promise<SavedStep[][]> {
    const answer = await this.ask<unknown[]>(`apart ${JSON.stringify({ tests, hasPytest, script })}`);
    // Tests that kill their process leave an ending in place of the calls.
    return Array.isArray(answer) && Array.isArray(answer[0]) ? answer[0] : [];
  }

  async close(isNeededAgain: boolean = false): Promise<void> {
    this.isClosed = true;
    if (isNeededAgain && keepProbeProcess(this.context, this.process)) return;
    await this.channel.close();
    await rm(this.process.folder, { recursive: true, force: true });
  }

  /** Past a limit, the sandbox ends the whole probe and not just a fork. Another then takes its place. */
  private async ask<Answer>(question: string): Promise<Answer | ProbeEnded> {
    const { channel } = this;
    try {
      return await channel.ask<Answer>(question);
    } catch (error) {
      this.context.signal?.throwIfAborted();
      if (!(error instanceof ProbeEnded) || this.isClosed) throw error;
      if (channel === this.channel) {
        this.process = takeProbeProcess(this.context, this.request);
        this.isFresh = true;
        this.load().catch(() => undefined);
      }
      return error;
    }
  }

  private load(): Promise<Opened> {
    this.process.loaded ??= { request: this.request, answer: this.open() };
    return this.process.loaded.answer;
  }

  private async open(): Promise<Opened> {
    const { channel } = this;
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      void channel.close();
    }, IMPORT_SECONDS * 1000);
    try {
      return await channel.ask<Opened>(this.request);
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
