import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { Opened, OpenRequest, PlayRequest, Reply } from "../../../../sandbox/probes/javascript/probe/main.ts";
import { asset } from "../../../run/assets.ts";
import { Channel, ProbeEnded } from "../../probing/channel.ts";
import type { Manner, Played, Script } from "../../probing/specimen.ts";
import type { JobContext } from "../../types.ts";
import { findIsolatedVm } from "../resolve/isolated-vm.ts";
import { nodeReadPaths } from "../resolve/read-paths.ts";

const LIFETIME_SECONDS = 24 * 60 * 60;
const PATIENT_TURNS = 20_000_000;
const MILLISECONDS = { toLoad: 60_000, forABatch: 8000 } as const;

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
    return (
      (await this.ask<Opened>(request, MILLISECONDS.toLoad)) ?? {
        failure: "importing it ends the process, or does not end",
      }
    );
  }

  play(scripts: Script[], manner: Manner = {}): Promise<Played[]> {
    const { turns = this.turns, patient = false, detailed = false, apart = false, until = Infinity } = manner;
    const request: PlayRequest = { scripts, detailed, apart, turns: patient ? PATIENT_TURNS : turns };
    const played = this.queue.then(async () => {
      if (performance.now() > until) return scripts.map((): Played => ({ steps: [], ended: "invalid" }));
      const answer = scripts.length > 0 ? await this.ask<Played[]>(request, MILLISECONDS.forABatch) : [];
      if (answer || !this.request) return answer ?? [];
      this.context.signal?.throwIfAborted();
      if (this.hasEnded) {
        this.channel = this.start();
        await this.open(this.request);
      }
      // Which of a batch was at fault is unknown, so none of it is evidence.
      return scripts.map((): Played => ({ steps: [], ended: scripts.length === 1 ? "slow" : "invalid" }));
    });
    this.queue = played.catch(() => undefined);
    return played;
  }

  async close(): Promise<void> {
    this.request = undefined;
    await this.channel.close();
    await rm(this.folder, { recursive: true, force: true });
  }

  /** Undefined if the process or its isolate dies, or has to be ended. */
  private async ask<Answer>(question: object, milliseconds: number): Promise<Answer | undefined> {
    const { channel } = this;
    const timer = setTimeout(() => void channel.close(), milliseconds);
    try {
      const { ranIn, answer } = await channel.ask<Reply<Answer>>(JSON.stringify(question));
      this.ranIn = ranIn;
      return answer;
    } catch (error) {
      if (!(error instanceof ProbeEnded)) throw error;
      this.hasEnded = true;
      return undefined;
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
