import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { Launch, Sandbox } from "../../sandbox/types.ts";
import type { JobContext, Workspace } from "../languages/types.ts";
import type { EventLog, RoleName } from "../run/events.ts";
import type { WorkFolder } from "../run/work-folder.ts";
import { type Access, type Places, type Role, refusalOf } from "./permissions.ts";
import { loadRole } from "./roles.ts";

/** What the agents of one run share. */
export interface Stage {
  workspace: Workspace;
  sandbox: Sandbox;
  places: Places;
  work: WorkFolder;
  events: EventLog;
  signal?: AbortSignal;
  /** The chat models that the caller gave. They are never part of a checkpoint or the manifest. */
  models?: Partial<Record<"wukong" | "bajie" | "reviewer" | "auditor", BaseChatModel>>;
  /** The most that the run may spend on models, in tokens and in US dollars. */
  caps?: { maxTokens?: number; maxCost?: number };
  /** Calls under way. A run that is stopped waits for them before it removes their folders. */
  pending: Set<Promise<unknown>>;
}

/** A tool or a subagent. Both are called the same way. */
export interface Callee<Input, Output> {
  name: string;
  /** Set for a subagent, which acts under its own matrix. A tool acts under its caller's. */
  role?: RoleName | Role;
  needs?(input: Input): Access[];
  run(input: Input, agent: Agent): Promise<Output>;
}

export class Refusal extends Error {
  override readonly name: string = "Refusal";
}

/** A role at work. All that it does passes its matrix, and is logged with the calls that led there. */
export class Agent {
  constructor(
    readonly stage: Stage,
    readonly role: Role = loadRole("tangseng"),
    private readonly ancestors: Role[] = [],
    readonly stack: string[] = [role.name],
  ) {}

  async call<Input, Output>(callee: Callee<Input, Output>, input: Input): Promise<Output> {
    const { stage } = this;
    stage.signal?.throwIfAborted();
    const needs = callee.needs?.(input) ?? [];
    this.demand([{ kind: "calls", target: callee.name }, ...needs]);
    const stack = [...this.stack, callee.name];
    if (!callee.role) {
      const paths = needs.map((access) => access.target);
      stage.events.emit({ type: "tool", role: this.role.name, stack, tool: callee.name, paths });
    }
    const actor = callee.role ? this.spawn(callee.role, stack) : new Agent(stage, this.role, this.ancestors, stack);
    const running = callee.run(input, actor);
    stage.pending.add(running);
    try {
      const output = await running;
      // A job that was cut short may still answer. Its answer must not reach a checkpoint.
      stage.signal?.throwIfAborted();
      return output;
    } finally {
      stage.pending.delete(running);
    }
  }

  /** A subagent, which may do nothing that this one could not hand on. */
  spawn(given: RoleName | Role, stack?: string[]): Agent {
    const role = typeof given === "string" ? loadRole(given) : given;
    return new Agent(this.stage, role, [...this.ancestors, this.role], stack ?? [...this.stack, role.name]);
  }

  /** The same role with the same rights, on a stage that differs in part. */
  on(part: Partial<Pick<Stage, "places" | "signal" | "sandbox">>): Agent {
    return new Agent({ ...this.stage, ...part }, this.role, this.ancestors, this.stack);
  }

  /** Work that is stopped at a time of `Date.now()`, and then gives undefined. */
  async until<T>(deadline: number | undefined, work: (agent: Agent) => Promise<T>): Promise<T | undefined> {
    const left = Math.ceil((deadline ?? Infinity) - Date.now());
    if (left <= 0) return undefined;
    // No timer can wait longer.
    if (left >= 2 ** 31) return work(this);
    const { signal } = this.stage;
    const timer = AbortSignal.timeout(left);
    return work(this.on({ signal: AbortSignal.any(signal ? [signal, timer] : [timer]) })).catch((error: unknown) => {
      if (signal?.aborted || !timer.aborted) throw error;
      return undefined;
    });
  }

  /** Logs the refusal, if there is one. `places` adds those that exist only for one task. */
  refusal(access: Access, places: Partial<Places> = {}): string | undefined {
    const reason = refusalOf(access, [...this.ancestors, this.role], { ...this.stage.places, ...places });
    if (reason) this.stage.events.emit({ type: "refusal", role: this.role.name, stack: this.stack, reason });
    return reason;
  }

  /** The role's own scratch folder, and a sandbox that starts nothing beyond the role's matrix. */
  get job(): JobContext {
    const { workspace, sandbox, signal } = this.stage;
    const scratch = join(workspace.scratch, this.role.name);
    mkdirSync(scratch, { recursive: true });
    return {
      workspace: { ...workspace, scratch },
      signal,
      sandbox: {
        backend: sandbox.backend,
        widening: sandbox.widening,
        run: async (launch) => sandbox.run(this.admit(launch)),
        start: (launch) => sandbox.start(this.admit(launch)),
      },
    };
  }

  private admit<Request extends Launch>(launch: Request): Request {
    const { purpose, read, write, command } = launch;
    this.demand([
      { kind: "exec", target: purpose },
      ...read.map((target): Access => ({ kind: "read", target })),
      ...write.map((target): Access => ({ kind: "write", target })),
    ]);
    const { events, signal } = this.stage;
    events.emit({ type: "launch", role: this.role.name, stack: this.stack, purpose, program: command[0] ?? "" });
    return { ...launch, signal: launch.signal ?? signal };
  }

  private demand(accesses: Access[]): void {
    for (const access of accesses) {
      const reason = this.refusal(access);
      if (reason) throw new Refusal(reason);
    }
  }
}
