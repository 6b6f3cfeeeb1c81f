import type { Compared, Played, Report, Script } from "../../../../src/languages/probing/specimen.ts";
import { checksumOf, errorMessage, errorName, glance, isPublic, shared, show } from "../support/describe.ts";
import { interfaceOf } from "../support/interface.ts";
import { journal } from "../support/journal.ts";
import { Fails, type World } from "../support/world.ts";
import { encode, encodeSought } from "./encode.ts";
import { handles } from "./survey.ts";
import { now, trace } from "./trace.ts";

const TELLS_ALL_EVERY = 7;
const TURNS_OF_A_SWEEP = 200_000;
const STEP_MILLISECONDS = { hasty: 1000, patient: 5000 } as const;
const RUNTIME_ERRORS: ReadonlySet<string> = new Set([
  "TypeError",
  "ReferenceError",
  "RangeError",
  "SyntaxError",
  "URIError",
]);

type Steps = ((watch: (name: string, value: unknown) => unknown) => Promise<[unknown]> | [unknown])[];

interface Watched {
  value: unknown;
  text: string;
  mutables: [string, object][];
}

export interface Style {
  turns: number;
  patient: boolean;
  detailed: boolean;
}

/** Plays a scenario, a few lines of JavaScript, and reports what each step let a caller see. */
export class Player {
  private readonly seen = new Set<number>();
  private played = 0;

  constructor(
    private readonly world: World,
    private readonly alias: string,
    /** Whether promises may be under way, which must be let settle after each step. */
    private readonly isAsync: boolean,
  ) {}

  async play(script: Script, style: Style): Promise<Played> {
    trace.mostTurns = trace.deadline = Number.POSITIVE_INFINITY;
    const loaded = await this.world.load();
    const steps = this.compile(script)(this.world, loaded, interfaceOf, Fails);
    const [watched, missing, reports] = [new Map<string, Watched>(), [] as string[], [] as Report[]];
    this.played++;
    for (const [index, [bindings, target, source]] of script.entries()) {
      const code = JSON.stringify([bindings, source]);
      // An earlier step threw, so this one has nothing to work on.
      if (missing.some((name) => new RegExp(`(?<![\\w$.])${name}(?![\\w$])`).test(code))) {
        reports.push({ seen: { raises: "NameError" }, hits: [], misuse: true });
        break;
      }
      const report = await this.step(steps[index] as Steps[number], bindings.length, target, watched, loaded, style);
      reports.push(report);
      if (report.cut || report.misuse) break;
      if (target && report.seen.raises) missing.push(target);
    }
    return { steps: reports };
  }

  /** A checksum of the outcome for each count, until its turns or its time are used up. */
  async sweep(script: Script, counts: number[]): Promise<number[]> {
    trace.mostTurns = trace.deadline = Number.POSITIVE_INFINITY;
    const sweep = { count: 0 };
    const steps = this.compile(script)(this.world, await this.world.load(), interfaceOf, Fails, sweep);
    const checksums: number[] = [];
    Object.assign(trace, { turns: 0, mostTurns: TURNS_OF_A_SWEEP, deadline: now() + STEP_MILLISECONDS.hasty });
    journal.stoppedFor = undefined;
    for (sweep.count of counts) {
      let outcome: string;
      try {
        outcome = show(steps.map((step) => this.world.held((step((_, value) => value) as [unknown])[0])).at(-1));
      } catch (error) {
        outcome = errorName(error);
      }
      if (journal.stoppedFor || now() > trace.deadline) break;
      checksums.push(checksumOf(outcome));
    }
    trace.mostTurns = trace.deadline = Number.POSITIVE_INFINITY;
    if (this.isAsync) await this.world.settle();
    return checksums;
  }

  private compile(script: Script): (...args: unknown[]) => Steps {
    const names = script.flatMap(([bindings, target]) => [
      ...bindings.map(([name]) => name),
      ...(target && target !== this.alias ? [target] : []),
    ]);
    const steps = script.map(([bindings, target, source]) => {
      const bound = bindings.map(([name, value]) => `${name} = $watch("${name}", ${value});`).join("");
      // In a list, so that a promise is handed over as it is.
      return `${source.includes("await ") ? "async " : ""}($watch) => { ${bound} return [${target ? `${target} = ` : ""}(${source})]; }`;
    });
    const code = `"use strict"; ${names.length > 0 ? `let ${names.join()};` : ""} return [${steps.join()}];`;
    return new Function("world", this.alias, "interfaceOf", "Fails", "$sweep", code) as () => Steps;
  }

  private async step(
    run: Steps[number],
    bindings: number,
    target: string | null,
    watched: Map<string, Watched>,
    loaded: unknown,
    style: Style,
  ): Promise<Report> {
    const report: Report = { seen: {}, hits: [] };
    const watch = (name: string, value: unknown): string => {
      const mutables: Watched["mutables"] = [];
      const text = show(value, mutables);
      if (Object(value) === value) watched.set(name, { value, text, mutables });
      return text;
    };
    Object.assign(trace, { turns: 0, mostTurns: style.turns, lefts: [] });
    trace.deadline = now() + STEP_MILLISECONDS[style.patient ? "patient" : "hasty"];
    trace.hits.clear();
    trace.operands.clear();
    journal.stoppedFor = undefined;
    let [result, bound]: [unknown, number] = [undefined, 0];
    try {
      const running = run((name, value) => (watch(name, value) && ++bound ? value : value));
      [result] = running instanceof Promise ? await running : running;
      if (target && target !== this.alias) report.seen.result = watch(target, this.world.held(result));
    } catch (error) {
      Object.assign(report, outcomeOf(error), bound < bindings && { unmade: bound });
    }
    if (this.isAsync) await this.world.settle();
    Object.assign(report, { hits: [...trace.hits], turns: trace.turns });
    if (journal.stoppedFor) return { ...report, cut: journal.stoppedFor };
    trace.deadline = Number.POSITIVE_INFINITY;
    for (const [name, { value, text }] of watched)
      if (watch(name, value) !== text) report.seen[`after ${name}`] = watched.get(name)?.text ?? "";
    if (target && report.seen.result !== undefined) this.noteResult(target, result, watched, loaded, report);
    Object.assign(report.seen, this.world.effects());
    if (style.detailed) report.state = Object.fromEntries([...watched].map(([name, { text }]) => [name, text]));
    this.noteLeads(report, result, watched);
    return report;
  }

  private noteResult(
    target: string,
    result: unknown,
    watched: Map<string, Watched>,
    loaded: unknown,
    report: Report,
  ): void {
    const mutables = watched.get(target)?.mutables ?? [];
    if (typeof result === "function" || typeof result === "object") report.handles = handles(result, mutables, loaded);
    const own = new Set(mutables.map(([, part]) => part));
    for (const [name, other] of watched) {
      const isShared = name === target ? own.size < mutables.length : other.mutables.some(([, part]) => own.has(part));
      const paths = isShared ? shared(result, name === target ? undefined : other.value) : "";
      if (paths) report.seen[`shares ${name}`] = paths;
    }
  }

  /** What the search can build on. Sent for new ground, and now and then besides. */
  private noteLeads(report: Report, result: unknown, watched: Map<string, Watched>): void {
    if (journal.asked.size > 0) report.asked = [...journal.asked];
    journal.asked.clear();
    for (const { value } of watched.values()) {
      if (Array.isArray(value) || ArrayBuffer.isView(value) || Object.getPrototypeOf(value) === Object.prototype)
        continue;
      for (const [name, member] of privateFieldsOf(value as object))
        report.inner = { ...report.inner, [name]: checksumOf(glance(member)) };
    }
    for (const pattern of trace.patterns.splice(0)) report.asked = [...(report.asked ?? []), `regexp:${pattern}`];
    if (
      this.played % TELLS_ALL_EVERY !== 0 &&
      typeof result !== "string" &&
      report.hits.every((point) => this.seen.has(point))
    )
      return;
    for (const point of report.hits) this.seen.add(point);
    report.value = encode(result);
    report.compared = [...trace.operands].flatMap(([point, operands]): Compared[] => {
      const [left, right] = [encode(operands[0]), encodeSought(operands[1])];
      return left && right ? [[left, right, point]] : [];
    });
  }
}

function privateFieldsOf(value: object): [string, unknown][] {
  const fields = Object.entries(value).filter(([name]) => !isPublic(name));
  for (let home = Object.getPrototypeOf(value); home; home = Object.getPrototypeOf(home))
    fields.push(...Object.entries(trace.privates.get(home)?.(value) ?? {}));
  return fields;
}

function outcomeOf(error: unknown): Partial<Report> {
  const seen = { raises: errorName(error), message: errorMessage(error) };
  if (!(error instanceof Error) || journal.deliberate.has(error)) return { seen, own: true };
  const { code = "" } = error as NodeJS.ErrnoException;
  if (/^(EACCES|EPERM|EROFS)$/.test(code))
    journal.stoppedFor = "touches a file that the sandbox refuses; --allow-read PATH widens it";
  if (/call stack|Invalid (array|string) length|allocation failed/.test(error.message))
    return { seen, exhausted: true };
  if (/^(Type|Reference)Error$/.test(seen.raises)) return { seen, misuse: true };
  return { seen, own: !code && !RUNTIME_ERRORS.has(seen.raises) };
}
