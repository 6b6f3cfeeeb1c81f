import type { Played, Script } from "../../../../src/languages/probing/specimen.ts";
import { tidy, view } from "../support/describe.ts";
import { journal } from "../support/journal.ts";
import type { World } from "../support/world.ts";
import { Player, type Style } from "./player.ts";
import { type Member, survey } from "./survey.ts";
import { trace } from "./trace.ts";

/** The search looks at its budget only between batches, so slow scenarios must not add up without end. */
const MOST_SLOW = 3;

export interface OpenRequest {
  project: string;
  /** The folder that `project` is a copy of, where `node_modules` is looked for. */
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
  /** The failure is a limit of the probe, and says nothing about the module. */
  isBeyondProbe?: boolean;
  members?: Member[];
  hits?: number[];
  asked?: string[];
}

export interface PlayRequest extends Style {
  scripts: Script[];
  /** Where it can be had, in a context that no earlier scenario has touched. */
  apart: boolean;
  counts?: number[];
}

/** One version of a module in a world. This is all of the probe that is the same in a process and in an isolate. */
export class Session {
  private readonly player: Player;

  constructor(
    private readonly world: World,
    { alias, hidden, isAsync }: OpenRequest,
  ) {
    Object.defineProperty(globalThis, "$xy", { value: trace });
    view.hidden = new Set(hidden);
    this.player = new Player(world.open(), alias, isAsync);
  }

  async open(): Promise<Opened> {
    const opened = await this.world.load().then(
      (loaded): Opened => ({ members: survey(loaded), hits: [...trace.hits], asked: [...journal.asked] }),
      (error): Opened => ({ failure: firstLine(String(error)) }),
    );
    return journal.stoppedFor ? { failure: firstLine(journal.stoppedFor), isBeyondProbe: true } : opened;
  }

  async play(request: PlayRequest): Promise<Played[]> {
    const played: Played[] = [];
    let slow = 0;
    for (const script of request.scripts) {
      if (request.counts) return [{ steps: [], checksums: await this.player.sweep(script, request.counts) }];
      const one: Played = slow < MOST_SLOW ? await this.player.play(script, request) : { steps: [], ended: "invalid" };
      if (one.steps.at(-1)?.cut === "slow") slow++;
      played.push(one);
    }
    return played;
  }
}

function firstLine(text: string): string {
  return tidy(text.split("\n")[0] ?? "").replaceAll("<project>/", "");
}
