import { reachable, Slot } from "../slots.ts";
import { readDocs } from "./docs.ts";
import { evaluate, named, subscript } from "./expressions.ts";
import type { Evidence } from "./library.ts";
import { literalValue } from "./literals.ts";
import { combineSlots } from "./operators.ts";
import { childrenOf, descendants, docstringOf, dottedName, isFunction, type Py } from "./tree.ts";
import { guessFromTypeName } from "./uses.ts";

/** What the candidate's code says counts for less: it is the one on trial. */
const CANDIDATE_WEIGHT = 0.35;

const DATA_TYPES: string[] =
  "str bytes bytearray int float list tuple set frozenset dict deque Counter OrderedDict SimpleNamespace Decimal datetime".split(
    " ",
  );

export interface FunctionSlots {
  node: Py;
  /** The dotted name of the outermost function: itself, unless it is a closure. */
  scope: string;
  parameters: Map<string, Slot>;
}

interface Frame {
  names: Map<string, Slot>;
  /** Locals that start as None. Testing those for None says nothing about what callers pass. */
  placeholders: Set<string>;
  passes: Set<Slot>;
  result: Slot;
  /** How many conditions and loops stand around the current statement. */
  conditions: number;
}

/** Walks a module once and notes, in slots, how each value is used. */
export class Walker implements Evidence {
  /** By the line on which their code starts. */
  readonly functions: Map<number, FunctionSlots> = new Map();
  /** The instances of each class, by its dotted name. */
  readonly instances: Map<string, Slot> = new Map();
  readonly testedTypes: Set<string> = new Set();
  /** What flows through calls of the module's own functions. */
  readonly calls: { argument: Slot; parameter: Slot }[] = [];
  readonly returns: { returned: Slot; result: Slot }[] = [];
  usesArrays = false;
  self: Slot | undefined;
  private frames: Frame[] = [newFrame()];
  private readonly imports = new Map<string, string>();
  private readonly later: (() => unknown)[] = [];
  private readonly narrowed = new Set<Slot | undefined>();
  private handlers: string[] = [];
  private owner = "";
  private scope = "";
  private docs = "";
  private moduleDocs = "";

  constructor(private readonly isOriginal: boolean) {}

  get globals(): Map<string, Slot> {
    return this.frames[0]?.names ?? new Map();
  }

  walk(tree: Py): this {
    this.moduleDocs = docstringOf(tree) ?? "";
    this.block(tree.body);
    const named = new Set(descendants(tree).map(({ id, attr, name }) => id ?? attr ?? name));
    // A module that dispatches on `type(x)` names the types that it knows in some other way.
    if (named.has("type") || named.has("singledispatch"))
      for (const type of DATA_TYPES) if (named.has(type)) this.testedTypes.add(type);
    this.usesArrays = named.has("numpy") || named.has("pandas");
    // Bodies wait until all names of the module are known, and may add more to wait for.
    for (const task of this.later) task();
    return this;
  }

  afterwards(task: () => unknown): void {
    this.later.push(task);
  }

  use(slot: Slot, name: string): Slot {
    return slot.use(name, this.isOriginal ? 1 : CANDIDATE_WEIGHT, this.isOriginal);
  }

  mark(slot: Slot, name: string): Slot {
    return this.isOriginal || name === "awaited" ? slot.mark(name) : slot;
  }

  usesAsKey(slot: Slot): Slot {
    for (const part of reachable([slot]))
      if (part === slot.root || slot.kin.uses.has("is tuple")) this.mark(part, "restricted");
    return slot;
  }

  itemOf(slot: Slot): Slot {
    const { passes, conditions } = this.frame;
    if (passes.has(slot.root) || conditions >= LOOP) this.mark(slot, "reread");
    passes.add(slot.root);
    return this.use(slot, "iterate").part("item");
  }

  read(name: string): Slot {
    return this.frames.findLast(({ names }) => names.has(name))?.names.get(name) ?? new Slot();
  }

  /** The dotted name of a function that is not the module's own, with import aliases undone. */
  libraryName(func: Py | undefined): string | undefined {
    const [first = "", ...rest] = dottedName(func)?.split(".") ?? [];
    if (!first || this.frames.some(({ names }) => names.has(first))) return undefined;
    return [this.imports.get(first) ?? first, ...rest].join(".");
  }

  isInside(callee: Slot): boolean {
    return this.frames.some(({ result }) => result.root === callee.parts.get("()")?.root);
  }

  isGuarded(error: string): boolean {
    return this.handlers.includes(error);
  }

  evaluate(node: Py | undefined): Slot {
    return evaluate(node, this);
  }

  test(node: Py | undefined): Slot {
    const slot = this.evaluate(node);
    return /^(Name|Attribute|Subscript|Call|Await)$/.test(node?.type ?? "")
      ? this.mark(this.use(slot, "truth"), "tested")
      : slot;
  }

  testsForNone(node: Py | undefined, slot: Slot): void {
    const name = dottedName(node) ?? "";
    const isPlaceholder = this.frame.placeholders.has(name) || this.frames[0]?.placeholders.has(name);
    this.mark(slot, isPlaceholder ? "none means unset" : "nullable");
  }

  testsType(value: Py | undefined, types: Py | undefined): Slot {
    const slot = this.evaluate(value);
    for (const type of types?.elts ?? [types]) {
      this.mark(slot, `maybe ${dottedName(type)}`);
      this.testedTypes.add(dottedName(type) ?? "").add("bool");
    }
    return this.use(new Slot(), "is bool");
  }

  yields(item: Slot): void {
    this.frame.result.part("item").unify(item);
  }

  iterate(loop: Py): void {
    const source = this.evaluate(loop.iter);
    if (loop.type === "AsyncFor" || ("is_async" in loop && loop.is_async)) source.mark("async");
    this.assign(loop.target, this.itemOf(source), true);
  }

  inScope<Result>(work: () => Result): Result {
    this.frames.push({ ...this.frame, names: new Map() });
    const result = work();
    this.frames.pop();
    return result;
  }

  assign(target: Py | undefined, value: Slot, anew = false): Slot {
    if (target?.id) {
      const { names, conditions } = this.frame;
      // Under a condition, the name may still hold what it held before.
      if (conditions > 0 && !anew && !this.narrowed.has(names.get(target.id))) value.unify(names.get(target.id));
      names.set(target.id, value);
    } else if (target?.elts) {
      const isStarred = target.elts.some((element) => element.type === "Starred");
      this.use(value, isStarred ? "slice" : "unpack");
      target.elts.forEach((element, index) => {
        if (element.type === "Starred") this.assign(element.value, value, anew);
        else this.assign(element, named(value.part(isStarred ? "item" : `#${index}`), element.id ?? ""), anew);
      });
    } else if (target?.type === "Subscript") subscript(target, this).unify(value);
    // What is kept in an attribute will be read again.
    else if (target) this.mark(this.evaluate(target).unify(value), "reread");
    return value;
  }

  /** A function or lambda, as a slot whose parts are its parameters and its result. */
  define(node: Py): Slot {
    const made = new Slot().use("call").mark("defined here");
    const {
      posonlyargs = [],
      args = [],
      kwonlyargs = [],
      vararg,
      kwarg,
      defaults = [],
      kw_defaults = [],
    } = node.parameters ?? node;
    const decorators = (node.decorator_list ?? []).map((decorator) => dottedName(decorator) ?? "");
    const isMethod = Boolean(this.owner) && !this.scope && isFunction(node) && !decorators.includes("staticmethod");
    const positional = [...posonlyargs, ...args];
    const frame = newFrame(made.part("()"));
    const [self, outer] = [this.self, [...this.frames]];
    for (const [index, { arg = "", annotation }] of [...positional, ...kwonlyargs].entries()) {
      const position = index - Number(isMethod);
      if (position < 0) {
        frame.names.set(
          arg,
          decorators.includes("classmethod") ? this.read(this.owner.slice(0, -1)) : (self ?? new Slot()),
        );
        continue;
      }
      const slot = named(made.part(`(${arg})`), arg);
      if (index < positional.length) slot.unify(made.part(`(${position})`));
      const fallback =
        index < positional.length
          ? defaults[index - positional.length + defaults.length]
          : kw_defaults[index - positional.length];
      if (fallback) slot.like(this.evaluate(fallback));
      if (isMethod && arg === "other") slot.unify(self);
      this.annotate(slot, annotation);
      frame.names.set(arg, slot);
    }
    if (vararg?.arg) frame.names.set(vararg.arg, new Slot().use("is tuple"));
    if (kwarg?.arg) frame.names.set(kwarg.arg, new Slot().use("is map"));
    const scope = this.scope || this.owner + (node.name ?? "");
    const parameters = new Map(frame.names);
    this.functions.set(
      node.firstLine ?? node.line ?? 0,
      this.functions.get(node.firstLine ?? node.line ?? 0) ?? { node, scope, parameters },
    );
    if (isFunction(node)) readDocs(docstringOf(node) ?? "", `${this.docs}\n${this.moduleDocs}`, parameters);
    const walkBody = (): void => {
      const saved = [this.frames, this.self, this.scope] as const;
      [this.frames, this.self, this.scope] = [[...outer, frame], self, scope || "lambda"];
      if (node.body) this.block(node.body);
      else frame.result.unify(this.evaluate(node.value));
      [this.frames, this.self, this.scope] = saved;
    };
    if (node.body) this.afterwards(walkBody);
    else walkBody();
    return made;
  }

  private get frame(): Frame {
    return this.frames.at(-1) ?? newFrame();
  }

  private block(statements: Py[] = [], conditions = 0): void {
    this.frame.conditions += conditions;
    const unset = [...this.frame.placeholders];
    for (const statement of statements) this.statement(statement);
    // The block may not have run.
    for (const name of unset) this.frame.placeholders.add(name);
    this.frame.conditions -= conditions;
  }

  private statement(node: Py): void {
    if (isFunction(node)) this.bindFunction(node);
    else if (node.type === "ClassDef") this.defineClass(node);
    else if (node.names) this.noteImports(node);
    else if (node.type === "Assign" || node.type === "AnnAssign") this.assignment(node);
    else if (node.type === "AugAssign") {
      const target = this.evaluate({ ...node.target, type: node.target?.type ?? "", ctx: "Load" });
      target.like(combineSlots(node.op ?? "", target, this.evaluate(node.value), this));
    } else if (node.type === "Return") this.frame.result.unify(this.evaluate(node.value));
    else if (node.identifiers) {
      for (const name of node.identifiers) this.frame.names.set(name, this.read(name));
      this.frame.conditions += 1;
    } else if (node.body || node.cases) this.compound(node);
    else if (node.type === "Assert") this.test(node.test);
    else for (const child of childrenOf(node)) this.evaluate(child);
  }

  private compound(node: Py): void {
    if (node.iter) this.iterate(node);
    if (node.test) this.test(node.test);
    for (const { context_expr, optional_vars } of node.items ?? []) {
      const manager = this.use(this.evaluate(context_expr), "with").mark(
        node.type === "AsyncWith" ? "async with" : "with",
      );
      this.assign(optional_vars, manager.kin.uses.has("is file") ? manager : manager.part("entered"), true);
    }
    const outer = this.handlers;
    const caught = (node.handlers ?? []).flatMap(({ catches }) => catches?.elts ?? catches ?? []);
    for (const error of caught) if (error.id && /^[a-z]/.test(error.id)) this.use(this.evaluate(error), "is error");
    this.handlers = [...outer, ...caught.map((error) => error.id ?? "")];
    const restore = this.narrow(node.type === "If" ? node.test : undefined);
    this.block(node.body, node.iter || node.type === "While" ? LOOP : Number(Boolean(node.test)));
    restore();
    this.handlers = outer;
    const subject = this.evaluate(node.subject);
    for (const clause of [...(node.handlers ?? []), ...(node.cases ?? [])]) {
      for (const pattern of clause.pattern ? descendants(clause.pattern, ({ type }) => type === "MatchOr") : []) {
        if (pattern.type === "MatchValue") subject.like(this.evaluate(pattern.value));
        if (pattern.type === "MatchClass") this.mark(subject, `maybe ${dottedName(pattern.cls)}`);
      }
      this.block(clause.body, 1);
    }
    this.block(node.orelse, 1);
    this.block(node.finalbody);
  }

  /** Under `if isinstance(x, T)`, what is done with `x` speaks of its being a T and of nothing else. */
  private narrow(test: Py | undefined): () => void {
    const { names } = this.frame;
    const tests = (test?.op === "And" ? (test.values ?? []) : [test]).filter((part) => part?.func?.id === "isinstance");
    const narrowed = tests.flatMap((part): [string, Slot, Slot][] => {
      const [{ id = "" } = {}, types] = part?.args ?? [];
      const whole = names.get(id);
      const parts = (types?.elts ?? [types]).map((type) => whole?.part(`?${dottedName(type)}`) ?? new Slot());
      return whole ? [[id, whole, parts.reduce((all, one) => all.unify(one))]] : [];
    });
    for (const [name, , part] of narrowed) {
      names.set(name, part);
      this.narrowed.add(part);
    }
    return () => {
      for (const [name, whole, part] of narrowed) {
        // `x = [x]` under the test turns it into what the rest of the code expects.
        const now = names.get(name);
        names.set(name, now === part ? whole : whole.unify(now));
      }
    };
  }

  private assignment(node: Py): void {
    const value = this.evaluate(node.value);
    this.annotate(value, node.annotation);
    for (const target of node.targets ?? [node.target]) {
      const name = dottedName(target) ?? "";
      if (literalValue(node.value)?.kind === "none")
        (name.includes(".") ? this.frames[0] : this.frame)?.placeholders.add(name);
      else if (target?.id) this.frame.placeholders.delete(name);
      if (this.owner && !this.scope && target?.id) named(this.self?.part(`.${name}`) ?? value, name).unify(value);
      this.assign(target, value);
    }
  }

  private annotate(slot: Slot, annotation: Py | undefined): void {
    const guess = guessFromTypeName(dottedName(annotation?.type === "Subscript" ? annotation.value : annotation) ?? "");
    if (!guess) return;
    this.use(slot, `is ${guess}`);
    const inner = annotation?.slice;
    if (guess === "list" || guess === "set") this.annotate(slot.part("item"), inner);
    if (guess === "map")
      for (const [index, label] of ["key", "value"].entries()) this.annotate(slot.part(label), inner?.elts?.[index]);
  }

  private bindFunction(node: Py): void {
    const made = this.define(node);
    if (!this.owner || this.scope) {
      this.frame.names.set(node.name ?? "", made);
      return;
    }
    const decorators = (node.decorator_list ?? []).map((decorator) => dottedName(decorator) ?? "").join(" ");
    const member = this.self?.part(`.${node.name}`);
    if (/property/.test(decorators)) member?.unify(made.part("()"));
    else if (/\.setter/.test(decorators)) member?.unify(made.part("(0)"));
    else if (node.name === "__init__" || node.name === "__new__") {
      const constructs = this.read(this.owner.slice(0, -1));
      for (const [label, part] of made.parts) if (label !== "()") constructs.part(label).unify(part);
      const initialiser = this.self?.part(".__init__");
      if (initialiser?.parts.size === 0) initialiser.unify(made);
    } else member?.unify(made);
  }

  private defineClass(node: Py): void {
    const name = this.owner + node.name;
    const instance = new Slot().use("own class").mark(`class ${name}`);
    // Methods of a base class see the attributes that a subclass sets, and the other way round.
    const bases = (node.bases ?? []).map((base) => dottedName(base) ?? "");
    if (!bases.some((base) => /Error|Exception/.test(base)))
      for (const base of bases) instance.unify(this.instances.get(base));
    this.instances.set(name, instance);
    const made = new Slot().mark("defined here");
    made.part("()").unify(instance);
    this.frame.names.set(name, made);
    const saved = [this.owner, this.self, this.docs] as const;
    if (!this.scope) [this.owner, this.self, this.docs] = [`${name}.`, instance, docstringOf(node) ?? ""];
    const before = new Map(this.frame.names);
    this.block(node.body);
    // What the class body bound belongs to the class, not to the module.
    for (const key of [...this.frame.names.keys()])
      if (!before.has(key) && !key.startsWith(`${name}.`)) this.frame.names.delete(key);
    for (const [key, slot] of before) this.frame.names.set(key, slot);
    const fields = (node.body ?? []).flatMap((member) =>
      member.type === "AnnAssign" ? (member.target?.id ?? []) : [],
    );
    if (!made.parts.has("(0)"))
      for (const [index, field] of fields.entries())
        made
          .part(`(${index})`)
          .unify(made.part(`(${field})`))
          .unify(instance.part(`.${field}`));
    const isEnum = bases.some((base) => /Enum|Flag/.test(base));
    for (const [label, part] of [...instance.parts])
      if (label.startsWith("."))
        made.part(label).unify(isEnum ? new Slot().mark(`class ${name}`).use("own class") : part);
    [this.owner, this.self, this.docs] = saved;
  }

  private noteImports({ names = [], module }: Py): void {
    for (const { name = "", asname } of names) {
      const isBare = !module || /^(datetime|decimal|pathlib|collections|itertools|functools|copy|io)$/.test(module);
      if (asname || !isBare) this.imports.set(asname ?? name, isBare ? name : `${module}.${name}`);
    }
  }
}

/** A loop counts as this many conditions, so that one number tells both. */
const LOOP = 1000;

function newFrame(result: Slot = new Slot()): Frame {
  return { names: new Map(), placeholders: new Set(), passes: new Set(), result, conditions: 0 };
}
