import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Opened, OpenRequest, PlayRequest, Reply } from "../../../../sandbox/probes/javascript/probe/main.ts";
import { asset } from "../../../run/assets.ts";
import { Channel, LIFETIME_SECONDS, ProbeEnded } from "../../probing/channel.ts";
import { SKIPPED } from "../../probing/endings.ts";
import type { Manner, Played, Script } from "../../probing/specimen.ts";
import type { JobContext } from "../../types.ts";
import { findIsolatedVm } from "../resolve/isolated-vm.ts";
import { nodeReadPaths } from "../resolve/read-paths.ts";

const PATIENT_TURNS = 20_000_000;
const MILLISECONDS = { toLoad: 60_000, forABatch: 8000, forASuspect: 2000 } as const;

/** By scratch folder, which each role of a run has one of. */
const waiting: Map<string, JavaScriptProbe[]> = new Map();

/** Starts probes ahead of need, so that they boot while xiyou is busy. Returns a function that ends those left over. */
export function startProbesAhead(context: JobContext, amount: number): () => Promise<unknown> {
  const started = Array.from({ length: amount }, () => new JavaScriptProbe(context));
  waiting.set(context.workspace.scratch, started);
  return () => {
    waiting.delete(context.workspace.scratch);
    return Promise.all(started.splice(0).map((probe) => probe.close()));
  };
}

export function takeProbe(context: JobContext): JavaScriptProbe {
  return waiting.get(context.workspace.scratch)?.shift() ?? new JavaScriptProbe(context);
}

/** A Node process in the sandbox that holds one version of a module, in an isolate if it can. */
export class JavaScriptProbe {
  turns = 20_000;
  ranIn: Reply<unknown>["ranIn"] = "process";
  private channel: Channel;
  private hasEnded = false;
  private readonly folder: string;
  private request?: OpenRequest;
  /** One batch at a time, so that a process which has to be replaced takes only that batch with it. */
  private queue: Promise<unknown> = Promise.resolve();

  /** The process boots while the caller prepares what to load. */
  constructor(private readonly context: JobContext) {
    this.folder = mkdtempSync(join(context.workspace.scratch, "probe-"));
    this.channel = this.start();
  }

  async open(request: OpenRequest): Promise<Opened> {
    this.request = request;
    const opened = await this.ask<Opened>(request, MILLISECONDS.toLoad);
    if (typeof opened !== "string") return opened;
    return { failure: `importing it ${opened === "slow" ? "does not end" : opened}` };
  }

  play(scripts: Script[], manner: Manner = {}): Promise<Played[]> {
    const { turns = this.turns, patient = false, detailed = false, apart = false, until = Infinity } = manner;
    const style = { counts: manner.counts, detailed, apart, turns: patient ? PATIENT_TURNS : turns, patient };
    const played = this.queue.then(() => this.playBatch({ scripts, ...style }, MILLISECONDS.forABatch, until));
    this.queue = played.catch(() => undefined);
    return played;
  }

  async close(): Promise<void> {
    this.request = undefined;
    await this.channel.close();
    await rm(this.folder, { recursive: true, force: true });
  }

  private async playBatch(request: PlayRequest, milliseconds: number, until: number): Promise<Played[]> {
    const { scripts } = request;
    if (performance.now() > until) return scripts.map(() => SKIPPED);
    const answer = scripts.length > 0 ? await this.ask<Played[]>(request, milliseconds) : [];
    if (typeof answer !== "string") return answer;
    if (!this.request) return [];
    this.context.signal?.throwIfAborted();
    if (this.hasEnded) {
      this.channel = this.start();
      await this.open(this.request);
    }
    if (scripts.length === 1) return [{ steps: [], ended: answer }];
    // The whole batch was lost, so it is played again one by one, as far as the scenario that was at fault.
    const [played, deadline]: [Played[], number] = [[], performance.now() + milliseconds];
    for (const script of scripts) {
      if (played.at(-1)?.ended) played.push(SKIPPED);
      else
        played.push(...(await this.playBatch({ ...request, scripts: [script] }, MILLISECONDS.forASuspect, deadline)));
    }
    return played;
  }

  /** A string says why there is no answer: the process or its isolate died, or had to be ended. */
  private async ask<Answer>(question: object, milliseconds: number): Promise<Answer | string> {
    const { channel } = this;
    let isLate = false;
    const timer = setTimeout(() => {
      isLate = true;
      void channel.close();
    }, milliseconds);
    try {
      const { ranIn, answer } = await channel.ask<Reply<Answer>>(JSON.stringify(question));
      this.ranIn = ranIn;
      return answer ?? "slow";
    } catch (error) {
      if (!(error instanceof ProbeEnded)) throw error;
      this.hasEnded = true;
      return isLate ? "slow" : error.deed;
    } finally {
      clearTimeout(timer);
    }
  }

  private start(): Channel {
    const { workspace, sandbox, signal } = this.context;
    const probe = asset("dist", "javascript-probe.cjs");
    const library = findIsolatedVm();
    this.hasEnded = false;
    return new Channel(
      sandbox.start({
        purpose: "probe",
        // A scenario makes much garbage and keeps none, which suits a larger young generation.
        command: [
          process.execPath,
          "--min-semi-space-size=16",
          ...(library ? ["--no-node-snapshot", probe, library.entry] : [probe]),
        ],
        cwd: this.folder,
        read: [workspace.original, ...nodeReadPaths(workspace.root)],
        write: [this.folder],
        limits: { seconds: LIFETIME_SECONDS },
        ...(signal && { signal }),
      }),
    );
  }
}
