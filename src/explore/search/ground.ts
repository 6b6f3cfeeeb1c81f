import type { Scenario } from "../../languages/probing/inputs.ts";
import type { Outline, Point, Statement } from "../../languages/probing/specimen.ts";
import { MUST_RUN } from "../../languages/probing/specimen.ts";
import { groupBy } from "../../run/collections.ts";
import { TOO_SLOW } from "../evidence/compare.ts";
import type { Additions, Coverage, Gap, Tally, Version } from "../types.ts";
import type { Changes } from "./changes.ts";
import type { Guard } from "./growth.ts";
import type { UnseenWrites } from "./unseen-writes.ts";

/** A comparison has this many points on each side of the one for a tie. */
const SIDES = 3;
const REASONS: Partial<Record<Point["kind"], string>> = {
  line: "no input was found that reaches it",
  edge: "no input was found that makes both sides of the comparison equal",
  operand: "no input was found that runs all of the expression",
  true: "no input was found that makes the condition true",
  false: "no input was found that makes the condition false",
};

/** One version's code: what must be reached, and what has been. */
export class Ground {
  /** For each point, in how many scenarios that count as evidence it was reached. */
  readonly visits: Uint32Array;
  /** The points that belong to changed statements, those that only guide included. */
  readonly isChanged: Uint8Array;
  /** Why calls that reached a point did not count. */
  readonly obstacles: Map<number, string> = new Map();
  readonly required: number[] = [];
  /** Code that moved here as it was. */
  readonly watched: number[] = [];
  /** Points that differing calls ran or may run. No call that agrees can be asked of them. */
  readonly excused: Set<number> = new Set();
  /** Set where there are two versions. */
  writes?: UnseenWrites;
  private dormant: number[][] = [];
  private guards: Guard[] = [];
  private readonly pointsOf: Map<number, number[]>;
  private readonly indexOf: Map<Statement, number>;
  private ties: number[] = [];
  private readonly scopes: Set<string>;
  private readonly mentions = new Map<string, number[]>();

  constructor(
    readonly version: Version,
    readonly outline: Outline,
    private readonly changed: ReadonlySet<Statement>,
    /** Added to its points, to tell them from those of the other version. */
    readonly offset: number,
  ) {
    const { points, statements } = outline;
    this.scopes = new Set(statements.map(({ scope }) => scope));
    this.indexOf = new Map(statements.map((statement, index) => [statement, index]));
    this.visits = new Uint32Array(points.length);
    this.isChanged = Uint8Array.from(points, ({ statement }) =>
      Number(changed.has(statements[statement] as Statement)),
    );
    this.pointsOf = groupBy(points.keys(), (index) => points[index]?.statement ?? -1);
    for (const index of points.keys()) if (this.isChanged[index] && this.canRun(index)) this.required.push(index);
    for (const [index, { reads }] of statements.entries()) {
      for (const name of reads) this.mentions.get(name)?.push(index) ?? this.mentions.set(name, [index]);
    }
  }

  get unreached(): number[] {
    const isCompared = (tie: number): boolean => this.visits.subarray(tie - SIDES, tie + SIDES + 1).some(Boolean);
    const spared = this.behindGuards();
    const unvisited = [...this.required, ...this.ties.filter(isCompared)].filter((point) => !this.visits[point]);
    return [...new Set([...unvisited, ...(this.writes?.owed.keys() ?? [])])].filter(
      (point) => !this.excused.has(point) && !spared.has(point),
    );
  }

  /** The changed code that a verdict is about. */
  get counted(): number[] {
    const spared = this.behindGuards();
    const points = new Set([...this.required, ...(this.writes?.owed.keys() ?? [])]);
    return [...points].filter((point) => this.visits[point] || !(this.excused.has(point) || spared.has(point)));
  }

  /** Takes in the code that is searched, but need not be reached, or not yet. */
  add({ moved, dormant }: Pick<Changes, "moved" | "dormant">, guards: Guard[]): void {
    this.guards = guards;
    this.watched.push(...this.pointsIn(moved));
    const groups = groupBy(dormant, ({ file, scope }) => `${file} ${scope}`);
    this.dormant = [...groups.values()].map((statements) => this.pointsIn(statements));
    for (const point of [...this.watched, ...this.dormant.flat()]) this.isChanged[point] = 1;
  }

  /** An added function that a call of an old name has run is changed code like any other. */
  wake(): void {
    const woken = this.dormant.filter((points) => points.some((point) => this.visits[point]));
    this.dormant = this.dormant.filter((points) => !woken.includes(points));
    this.required.push(...woken.flat().filter((point) => this.canRun(point)));
  }

  pointsIn(statements: Iterable<Statement>): number[] {
    return [...statements].flatMap((statement) => this.pointsOf.get(this.indexOf.get(statement) ?? -2) ?? []);
  }

  /** Where only an operator or a number changed, the versions part where a comparison's sides are equal, so that must be tried. */
  requireTies(): void {
    const { points } = this.outline;
    const isTie = (point: number): boolean => [-1, 0, 1].every((step) => points[point + step]?.kind === "edge");
    this.ties = [...points.keys()].filter((point) => this.isChanged[point] && isTie(point));
  }

  statementAt(point: number): Statement | undefined {
    return this.outline.statements[this.outline.points[point]?.statement ?? -1];
  }

  /** The function that a point lies in, as rewrites name it. */
  unitAt(point: number): string {
    const { scope = "", unit = scope } = this.statementAt(point) ?? {};
    return unit;
  }

  canRun(point: number): boolean {
    return MUST_RUN.has(this.outline.points[point]?.kind ?? "") && this.statementAt(point)?.dead === false;
  }

  scopesOf(points: number[]): Set<string> {
    return new Set(points.flatMap((point) => this.statementAt(point)?.scope ?? []));
  }

  /** These functions, and those that may lead to them by name, each with how many calls away it is. */
  leadingTo(scopes: Set<string>): Map<string, number> {
    const distances = new Map([...scopes].map((scope) => [scope, 0]));
    for (const [scope, distance] of distances) {
      for (const index of this.callersOf(scope)) {
        const caller = this.outline.statements[index]?.scope;
        if (caller && !distances.has(caller)) distances.set(caller, distance + 1);
      }
    }
    return distances;
  }

  /** Reached points just short of an unreached one: of the statement before it, or of a call to its function. */
  approaches(point: number): number[] {
    const { statements, points } = this.outline;
    const pending = new Set([points[point]?.statement ?? -1]);
    for (const start of pending) {
      const scope = statements[start]?.scope ?? "";
      let depth = Number.POSITIVE_INFINITY;
      for (let index = start; statements[index]?.scope === scope; index--) {
        const here = statements[index]?.depth ?? 0;
        if (here > depth) continue;
        depth = here;
        const reached = this.pointsOf.get(index)?.filter((other) => this.visits[other]) ?? [];
        if (reached.length > 0) return reached;
      }
      if (pending.size < 12) for (const caller of this.callersOf(scope)) pending.add(caller);
    }
    return [];
  }

  coverage(points: number[] = [...this.outline.points.keys()].filter((point) => this.canRun(point))): Coverage {
    const owed = this.writes?.owed;
    const tally = (kinds: string[]): Tally => {
      const counted = points.filter((point) => kinds.includes(this.outline.points[point]?.kind ?? ""));
      return {
        reached: counted.filter((point) => this.visits[point] && !owed?.has(point)).length,
        total: counted.length,
      };
    };
    return { lines: tally(["line"]), branches: tally(["true", "false", "operand"]) };
  }

  /** Where a lone call began. That is all that is known of one whose process died. */
  entryOf([step, ...more]: Scenario): number[] {
    const scopes = more.length === 0 ? (step?.action.scopes ?? []) : [];
    return this.pointsIn(scopes.flatMap((name) => this.outline.statements.find(({ scope }) => scope === name) ?? []));
  }

  gaps(file: string): Gap[] {
    const byStatement = groupBy(this.unreached, (point) => this.outline.points[point]?.statement);
    const owed = this.writes?.owed;
    return [...byStatement.values()].map((points) => {
      const [point = 0] = points;
      const { kind = "line", line = 0 } = this.outline.points[point] ?? {};
      const blockedBefore = this.obstacles.get(point) ?? this.obstacleIn(this.statementAt(point)?.scope);
      const unreached = blockedBefore ? `a call that leads there ${blockedBefore}` : REASONS[kind];
      const reason = (this.visits[point] || !blockedBefore ? owed?.get(point) : undefined) ?? unreached ?? "";
      const isSetting = this.writes?.settings.some((each) => each === this.statementAt(point));
      return {
        file: this.statementAt(point)?.file ?? file,
        version: this.version,
        line,
        kind: kind === "line" ? "line" : "branch",
        scope: this.unitAt(point),
        reason,
        ...((isSetting || points.some((each) => this.visits[each])) && { isUnseen: true }),
      };
    });
  }

  /** The added functions that never ran, and the functions of other files that this search answers for. */
  additions(file: string): Additions {
    const idle = this.dormant.flatMap(([point = -1]) => this.statementAt(point) ?? []);
    const tested = [...this.required, ...this.watched].flatMap((point) => this.statementAt(point) ?? []);
    const foreign = tested.filter((each) => each.file && each.scope);
    const nameOf = ({ file: own = file, scope }: Statement): string => `${scope} in ${own}`;
    return { idle: idle.filter((each) => !each.file).map(nameOf), vouched: [...new Set(foreign.map(nameOf))] };
  }

  /** The changed statements that no caller can make run. */
  dead(file: string): Gap[] {
    const changed = this.outline.statements.filter((statement) => statement.dead && this.changed.has(statement));
    return changed.map(({ file: own = file, line, scope, unit = scope }) => ({
      file: own,
      version: this.version,
      line,
      kind: "line",
      scope: unit,
      reason: "no caller can make it run",
    }));
  }

  /** What only a caller who passes a new parameter can run: the side of its test that the default never takes. */
  private behindGuards(): Set<number> {
    const isVisited = (point: number): boolean => Boolean(this.visits[point]);
    const spared = this.guards.flatMap(({ test, isAlone, under }) => {
      const own = this.pointsIn([test]);
      const operands = own.filter((point) => this.outline.points[point]?.kind === "operand");
      if (!own.some(isVisited) || !(isAlone || (operands.length > 0 && !operands.some(isVisited)))) return [];
      const branches = groupBy(
        under.filter(({ depth }) => depth === test.depth + 1),
        ({ signature }) => signature.split("{")[0],
      );
      return [...branches.values()]
        .flatMap((branch) => {
          if (this.pointsIn(branch).some(isVisited)) return [];
          const [first, last] = [under.indexOf(branch[0] as Statement), under.indexOf(branch.at(-1) as Statement)];
          const end = under.findIndex(({ depth }, index) => index > last && depth <= test.depth + 1);
          return this.pointsIn(under.slice(first, end < 0 ? undefined : end));
        })
        .concat(
          own.filter(
            (point) =>
              this.outline.points[point]?.kind !== "line" &&
              (!isAlone || test.reads.length === 1 || !operands.includes(point)),
          ),
        );
    });
    return new Set(spared);
  }

  /** What stopped calls on their way through the function. Any function has inputs that are slow, so that tells nothing. */
  private obstacleIn(scope: string | undefined): string | undefined {
    return [...this.obstacles].find(
      ([point, obstacle]) => obstacle !== TOO_SLOW && !this.visits[point] && this.statementAt(point)?.scope === scope,
    )?.[1];
  }

  private callersOf(scope: string): number[] {
    const names = scope.split(".");
    // A special method is called without being named, most plainly by naming its class.
    const mentions = this.mentions.get((/^__/.test(names.at(-1) ?? "") ? names.at(-2) : names.at(-1)) ?? "") ?? [];
    // A class with a private method of that name means its own.
    return mentions.filter((index) => {
      const own = (this.outline.statements[index]?.scope ?? "").replace(/[^.]*$/, names.at(-1) ?? "");
      return own === scope || !/\._[^_]/.test(own) || !this.scopes.has(own);
    });
  }
}
