import { basename } from "node:path";
import type { ProjectPath } from "../types.ts";
import type { Line, Term, TestDialect, WrittenFile, WrittenTest } from "./types.ts";

export interface WrittenStep {
  source: string;
  /** The variable for its value. An assignment to a member has none. */
  result?: string;
  /** It only makes an input, so it has no business running the module's code. */
  isSetUp: boolean;
}

export interface Subject {
  file: ProjectPath;
  /** The variable that holds the module. */
  alias: string;
  publicNames: Set<string>;
  /** Those that hold code. */
  definedNames: Set<string>;
}

class Refusal extends Error {}

const MOST_STEPS = 80;
const WORLD =
  /^(callback|stub|subclass|stream|async_stream|file|set_env|setEnv|type_in|seed|advance_clock|pass|take|wait|enter|leave)$/;
const NOT_BEHAVIOUR = /^(_.*|constructor|prototype|format_map|read_(text|bytes))$/;

/**
 * A test as steps of one call or operation each, or why it is refused. Each value then gets an assertion of its own:
 * `len(m.rows(x)) > 0` would run `rows`, and see almost nothing of what it did.
 */
export function stepsOf(
  test: WrittenTest,
  written: WrittenFile,
  dialect: TestDialect,
  subject: Subject,
): WrittenStep[] | string {
  const writer = new StepWriter(written, dialect, subject);
  try {
    for (const line of test.lines) writer.add(line);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
  return writer.steps.length > MOST_STEPS ? `has more than ${MOST_STEPS} steps` : writer.steps;
}

class StepWriter {
  readonly steps: WrittenStep[] = [];
  private readonly variables = new Map<string, string>();
  /** The variables that hold something which the module gave. */
  private readonly given = new Set<string>();

  constructor(
    private readonly written: WrittenFile,
    private readonly dialect: TestDialect,
    private readonly subject: Subject,
  ) {}

  add({ target, value }: Line): void {
    if (!target) {
      // A variable was recorded when it was made, and at each change since.
      if (!this.variables.has(value.name ?? "") || value.kind !== "name") this.step(value, "result");
    } else if (target.kind === "name") this.variables.set(target.name ?? "", this.step(value, target.name ?? ""));
    else if (target.kind === "member" || target.kind === "operation") {
      const [source, place] = [this.operand(value), this.source(target)];
      if (this.subject.definedNames.has(place.replace(`${this.subject.alias}.`, "")))
        this.refuse("replaces the module's own", target);
      this.steps.push({ source: `${place} = ${source}`, isSetUp: false });
    } else this.refuse("assigns to", target);
  }

  private step(term: Term, wish: string): string {
    const source = this.source(term);
    const [head = ""] = /[\w$.]+/.exec(source.replace(/^(new|await) /, "").replace(/^\W.*/s, "")) ?? [];
    const [root = ""] = head.split(".");
    const isOwn = root === this.subject.alias || this.given.has(root) || this.dialect.faithful.test(head);
    const isSetUp = !isOwn && term.kind !== "operation";
    const result = this.freshName(wish);
    if (!isSetUp || head === "world.subclass") this.given.add(result);
    this.steps.push({ source, result, isSetUp });
    return result;
  }

  /** What a call could change or compute gets a step, and so is watched. */
  private operand(term: Term, isInline = false): string {
    const isPlain = /^(name|literal)$/.test(term.kind) || (isInline && term.kind === "collection");
    return isPlain || this.isGlobal(term) ? this.source(term) : this.step(term, "value");
  }

  private isGlobal({ kind, parts: [object] }: Term): boolean {
    return kind === "member" && object?.kind === "name" && !this.variables.has(object.name ?? "");
  }

  private source(term: Term): string {
    const { kind, parts } = term;
    if (kind === "other") this.refuse("is not a plain run of assignments, calls and assertions, at", term);
    if (kind === "name") return this.resolve(term);
    if (kind === "member") return this.member(term);
    if (kind === "wait" && parts[0]) return this.dialect.waiting(this.operand(parts[0]));
    const sources = parts.map((part, index) =>
      // A method stays with its object.
      kind === "call" && index === 0 && part.kind === "member"
        ? this.source(part)
        : this.operand(part, kind === "collection"),
    );
    if (sources.slice(kind === "call" ? 1 : 0).some((each) => each === "world" || each === this.subject.alias))
      this.refuse("hands on the module or `world` itself, in", term);
    return this.spliced(term, sources);
  }

  private member(term: Term): string {
    const { name = "", parts } = term;
    const object = parts[0] as Term;
    const imported = this.isGlobal(term) ? this.written.imports.get(object.name ?? "") : undefined;
    if (NOT_BEHAVIOUR.test(name)) this.refuse("looks past the public interface, at", term);
    // `datetime.date` after `import datetime`.
    if (imported && !imported.member && !this.isSubject(imported.from) && this.dialect.globals.test(name)) return name;
    const owner = this.operand(object);
    if (owner === this.subject.alias && !this.subject.publicNames.has(name))
      this.refuse("looks past the public interface, at", term);
    if (owner === "world" && !WORLD.test(name)) this.refuse("may not use", term);
    return this.spliced(term, [owner]);
  }

  private resolve(term: Term): string {
    const { alias, publicNames } = this.subject;
    const local = term.name ?? "";
    const variable = this.variables.get(local);
    if (variable) return variable;
    const { from = "", member } = this.written.imports.get(local) ?? { member: local };
    if (member && publicNames.has(member) && (from === "" || this.isSubject(from))) return `${alias}.${member}`;
    if (this.isSubject(member && member !== "default" ? member : from)) return alias;
    if (local === "world" || this.dialect.globals.test(member ?? "")) return member ?? local;
    return this.refuse("uses a name that is neither public in the module nor offered to tests:", term);
  }

  private isSubject(module: string): boolean {
    const stem = (path: string): string => basename(path).replace(/\.([cm]?[jt]sx?|py)$/, "");
    const own = stem(this.subject.file.replace(/\/__init__\.py$/, ""));
    return stem(module) === own || module.endsWith(`.${own}`);
  }

  private spliced({ start, end, parts }: Term, sources: string[]): string {
    const { text } = this.written;
    const pieces = parts.map(
      (part, index) => text.slice(parts[index - 1]?.end ?? start, part.start) + (part.prefix ?? "") + sources[index],
    );
    return pieces.join("") + text.slice(parts.at(-1)?.end ?? start, end);
  }

  private freshName(wish: string): string {
    for (let count = 1; ; count++) {
      const name = this.dialect.variableName(count === 1 ? wish : `${wish}${count}`);
      const isTaken = name === this.subject.alias || this.steps.some(({ result }) => result === name);
      if (!isTaken && !this.dialect.globals.test(name)) return name;
    }
  }

  private refuse(what: string, { start, end }: Term): never {
    throw new Refusal(`${what} \`${this.written.text.slice(start, end).split("\n")[0]?.slice(0, 60)}\``);
  }
}
