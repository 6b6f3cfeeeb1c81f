import { appendFileSync } from "node:fs";

/** One of xiyou's, or a role of the user's own. */
export type RoleName = "tangseng" | "wukong" | "bajie" | "shaseng" | "reviewer" | "auditor" | (string & {});

/** A line of events.jsonl. `stack` lists who called whom, outermost first. */
export type RunEvent =
  | { type: "start" | "resume"; id: string; workDir: string }
  | { type: "notice" | "warning"; message: string }
  | { type: "plan"; message: string; files: string[]; estimateSeconds: number }
  | { type: "spawn"; role: RoleName; stack: string[]; task: string; files: string[] }
  | {
      type: "announcement";
      role: RoleName;
      stack: string[];
      task: string;
      status: string;
      summary: string;
      isRoutine?: boolean;
    }
  | { type: "tool"; role: RoleName; stack: string[]; tool: string; paths: string[] }
  | { type: "launch"; role: RoleName; stack: string[]; purpose: string; program: string }
  | { type: "refusal"; role: RoleName; stack: string[]; reason: string }
  | { type: "skill"; role: RoleName; stack: string[]; skill: string; folder: string; file: string; section?: string }
  | { type: "skill-index"; role: RoleName; stack: string[]; skills: string[] }
  | { type: "thinking"; role: RoleName; stack: string[] }
  | ({ type: "model"; role: string; stack: string[]; model?: string } & Tokens)
  | { type: "verdict"; files: string[]; attempt: number; status: string; summary: string }
  | { type: "phase"; phase: string; status: string; summary: string }
  | { type: "end"; status: string; summary: string };

export interface Tokens {
  input: number;
  /** The part of `input` that the provider had cached. */
  cached: number;
  output: number;
  /** The model gave no count, so four characters were taken for a token. */
  isEstimate: boolean;
  /** In US dollars. Unset when a price is unknown. */
  cost?: number;
}

export type Listener = (event: RunEvent) => void;

/** Tells the listener at once. Events from before the work folder exists are saved when it does. */
export class EventLog {
  private unsaved: string = "";
  private path: string | undefined;

  constructor(private readonly listener?: Listener) {}

  emit(event: RunEvent): void {
    const format = event.type === "start" || event.type === "resume" ? { formatVersion: 1 } : {};
    this.unsaved += `${JSON.stringify({ time: new Date().toISOString(), ...event, ...format })}\n`;
    if (this.path) this.saveTo(this.path);
    this.listener?.(event);
  }

  saveTo(path: string): void {
    this.path = path;
    appendFileSync(path, this.unsaved);
    this.unsaved = "";
  }
}
