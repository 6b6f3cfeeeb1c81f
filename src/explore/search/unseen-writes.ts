import type { Catalog } from "../../languages/probing/inputs.ts";
import type { Probe, Report, Statement } from "../../languages/probing/specimen.ts";
import type { Trial } from "../evidence/trials.ts";
import { isFunction } from "./circumstances.ts";
import type { Ground } from "./ground.ts";
import { changedSettings } from "./settings.ts";
import { type State, stateOf } from "./state.ts";

interface Watched extends State {
  /** The changed points of calls that wrote it, each with whether a later call has read it. */
  written: Map<number, boolean>;
  /** The functions that have run since such a write. */
  ranAfter: Set<Statement | undefined>;
}

/** Has each version's ground keep account of its writes. */
export function watchWrites(grounds: Ground[], probes: Probe[], { actions }: Catalog): void {
  const visible = new Set(actions.flatMap(({ role, on, label }) => (role === "look" && !on ? label : [])));
  const settings = changedSettings(probes.map(({ outline }) => outline));
  for (const [index, ground] of grounds.entries())
    ground.writes = new UnseenWrites(ground, probes[index] as Probe, visible, settings[index] ?? []);
}

/** What changed code left in private state. No caller sees that until some code reads it. */
export class UnseenWrites {
  private states?: Watched[];
  /** Nothing tells when a closure's variable has changed, so where there may be one, each call is looked at. */
  private mayHaveClosures: boolean;
  /** For each statement, the head of the innermost function around it. */
  private readonly homes = new Map<Statement | undefined, Statement | undefined>();
  private readonly byWriter = new Map<Statement | undefined, Watched[]>();
  private readonly byReader = new Map<Statement | undefined, Watched[]>();

  constructor(
    private readonly ground: Ground,
    private readonly probe: Probe,
    /** The names that a caller can look at. */
    private readonly visible: ReadonlySet<string>,
    /** Changed statements that set something outside the module, which no call of it reads back. */
    readonly settings: Statement[],
  ) {
    this.mayHaveClosures = probe.outline.statements.some(
      (each) => each.scope && (isFunction(each) ? each.defines || each.depth > 0 : hasLambda(each)),
    );
  }

  /** The points that are still owed: writes that nothing has read, and readers that have not run since. Each with the reason. */
  get owed(): Map<number, string> {
    const { ground } = this;
    const owed = new Map<number, string>();
    for (const setting of this.settings) {
      const line = ground.pointsIn([setting]).find((point) => ground.visits[point] && ground.canRun(point));
      if (line !== undefined) owed.set(line, `what \`${setting.target}\` sets outside the module is not compared`);
    }
    for (const { name, isInClosure, readers, written, ranAfter } of this.states ?? []) {
      if (written.size === 0) continue;
      const unread = [...written].filter(([point, isRead]) => !isRead && ground.canRun(point));
      for (const [point] of unread)
        owed.set(point, `its call changes \`${name}\`, and no later call was found that reads it`);
      for (const reader of readers) {
        const points = ground.pointsIn([reader]).filter((point) => ground.canRun(point));
        // The line that makes a lambda does not run its body.
        const line = isInClosure && hasLambda(reader) ? points.at(-1) : points[0];
        if (line !== undefined && !(ground.visits[line] && ranAfter.has(this.homes.get(reader))))
          owed.set(line, `no input was found that reaches it after changed code wrote \`${name}\``);
      }
    }
    return owed;
  }

  /** Counts a trial's evidence. Returns the first step, if any, that wrote state by a way that is new. */
  credit({ scenario, before, after, agreed }: Trial): number | undefined {
    const [own, other] = this.ground.version === "original" ? [before, after] : [after, before];
    if (!own || !other) return undefined;
    const isParted = (step: number, name: string): boolean | undefined => {
      const [one, two] = [own, other].map(({ steps }) => steps[step]?.inner?.[name]);
      return one === undefined || two === undefined ? undefined : one !== two;
    };
    const hasParted = (step: number): boolean => {
      for (const name in own.steps[step]?.inner) if (isParted(step, name)) return true;
      return false;
    };
    const pending = new Map<Watched, number[]>();
    let news: number | undefined;
    for (let step = 0; step < agreed; step++) {
      if (!own.stateful && !this.mayHaveClosures && pending.size === 0 && !hasParted(step)) continue;
      const { hits } = own.steps[step] as Report;
      const changed = hits.filter((point) => this.ground.isChanged[point]);
      if (changed.length === 0 && pending.size === 0) continue;
      const ran = new Set(hits.map((point) => this.ground.statementAt(point)));
      if (hits.some((point) => this.isOfLoading(point))) {
        pending.clear();
        continue;
      }
      this.states ??= this.watch();
      const { role, label } = scenario[step]?.action ?? {};
      const read = new Set([...ran].flatMap((statement) => this.byReader.get(statement) ?? []));
      for (const [state, points] of pending)
        if (read.has(state) || (role === "look" && label === state.name))
          for (const point of points.splice(0)) state.written.set(point, true);
      for (const state of new Set(
        changed.length > 0 ? [...ran].flatMap((each) => this.byWriter.get(each) ?? []) : [],
      )) {
        // A field that both versions have is compared as it is.
        if (!(state.isInClosure || (isParted(step, state.name) ?? (state.isShared && own.stateful)))) continue;
        const unread = changed.filter((point) => !state.written.get(point));
        if (unread.some((point) => !state.written.has(point))) news ??= step;
        for (const point of unread) state.written.set(point, false);
        pending.set(state, [...(pending.get(state) ?? []), ...unread]);
      }
      for (const { ranAfter } of pending.keys()) for (const each of ran) ranAfter.add(this.homes.get(each));
    }
    return news;
  }

  /** Such a point runs only when the module is loaded anew. The body of a lambda at the top level also runs later. */
  private isOfLoading(point: number): boolean {
    return this.ground.statementAt(point)?.scope === "" && this.ground.outline.points[point]?.kind === "line";
  }

  private watch(): Watched[] {
    const atImport = new Set(this.probe.loaded.hits.map((point) => this.ground.statementAt(point)));
    const changed = new Set(this.ground.required.map((point) => this.ground.statementAt(point)));
    const states = stateOf(this.probe, (each) => changed.has(each)).flatMap((state): Watched[] => {
      // A reader that the import ran, such as a decorator's, may never run again.
      const readers = state.readers.filter(
        (reader) => !atImport.has(reader) || (state.isInClosure && hasLambda(reader)),
      );
      const isObservable = readers.length > 0 || (!state.isInClosure && this.visible.has(state.name));
      return isObservable ? [{ ...state, readers, written: new Map(), ranAfter: new Set() }] : [];
    });
    for (const state of states) {
      for (const writer of state.writers) this.byWriter.set(writer, [...(this.byWriter.get(writer) ?? []), state]);
      for (const reader of state.readers) this.byReader.set(reader, [...(this.byReader.get(reader) ?? []), state]);
    }
    this.mayHaveClosures = states.some(({ isInClosure, writers }) => isInClosure && writers.length > 0);
    let around: Statement[] = [];
    for (const statement of this.probe.outline.statements) {
      // A Python function's head stands outside its scope.
      around = around.filter(({ scope, defines, depth }) =>
        scope ? scope === statement.scope && depth < statement.depth : defines === statement.scope,
      );
      const isHead = isFunction(statement);
      this.homes.set(statement, isHead && !statement.defines ? statement : around.at(-1));
      if (isHead) around.push(statement);
    }
    return states;
  }
}

function hasLambda({ signature }: Statement): boolean {
  return signature.includes('"type":"Lambda"');
}
