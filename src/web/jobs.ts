import { type ChildProcess, fork } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { basename } from "node:path";
import { HTTPException } from "hono/http-exception";
import { UsageError } from "../run/errors.ts";
import { newRunId } from "../run/work-folder.ts";
import type { Job, News, Order } from "./job.ts";

const mostAtOnce: number = 8;
const graceMs: number = 15_000;

/** A run in a process of its own, so that a search never holds up the page. */
export class RunningJob {
  /** Stands for a new run until it has a work folder: approval of its cost comes before that. */
  readonly firstId: string;
  readonly startedAt: string = new Date().toISOString();
  id: string;
  approval: string | undefined;
  error: string | undefined;
  hasStarted: boolean = false;
  isOver: boolean = false;
  private readonly child: ChildProcess;
  private readonly changes: EventEmitter = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly job: Job,
    models: Extract<Order, { job: Job }>["models"],
  ) {
    const folder = job.options.workDir ?? job.options.run;
    this.id = this.firstId = typeof folder === "string" ? basename(folder) : newRunId();
    // In a group of its own, it hears of a Ctrl-C once, from the server.
    this.child = fork(process.argv[1] as string, ["serve", "--job"], {
      detached: true,
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.child.on("message", (news: News) => {
      if ("workDir" in news) [this.id, this.hasStarted] = [basename(news.workDir), true];
      else Object.assign(this, news);
      this.changes.emit("change");
    });
    this.child.on("error", (error) => {
      this.error ??= error.message;
    });
    this.child.on("close", () => {
      [this.isOver, this.approval] = [true, undefined];
      this.changes.emit("change");
    });
    this.send({ job, models });
  }

  /** Gives its id once it has started or asks for approval. */
  async underWay(): Promise<string> {
    await this.until(() => this.hasStarted || this.approval !== undefined);
    if (this.isOver && !this.hasStarted) throw new UsageError(this.error ?? "The run ended before it began.");
    return this.id;
  }

  async approve(approved: boolean): Promise<void> {
    this.approval = undefined;
    this.send({ approved });
    await (approved ? this.underWay() : this.until(() => false));
  }

  async stop(): Promise<void> {
    this.child.kill("SIGTERM");
    const patience = setTimeout(() => this.child.kill("SIGKILL"), graceMs);
    await this.until(() => false);
    clearTimeout(patience);
  }

  private send(order: Order): void {
    this.child.send(order);
  }

  /** Or until the process has ended. */
  private async until(isMet: () => boolean): Promise<void> {
    while (!this.isOver && !isMet()) await once(this.changes, "change");
  }
}

/** The runs that this server has started. */
export class Jobs {
  private readonly all: RunningJob[] = [];
  private isClosed: boolean = false;

  start(...order: ConstructorParameters<typeof RunningJob>): Promise<string> {
    if (this.isClosed) throw new HTTPException(409, { message: "The server is stopping." });
    if (this.active().length >= mostAtOnce)
      throw new HTTPException(409, { message: `${mostAtOnce} runs are under way. Wait for one, or queue this task.` });
    const job = new RunningJob(...order);
    this.all.push(job);
    return job.underWay();
  }

  active(): RunningJob[] {
    return this.all.filter(({ isOver }) => !isOver);
  }

  /** The one that works on that run, else the last that did. */
  find(id: string): RunningJob | undefined {
    const named = this.all.filter((job) => job.id === id || job.firstId === id);
    return named.find(({ isOver }) => !isOver) ?? named.at(-1);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.active().map((job) => job.stop()));
  }
}
