import type { Member } from "../../../../sandbox/probes/javascript/probe/survey.ts";
import { settingMaker } from "../../probing/actions.ts";
import type { Action, Catalog, Literal, Parameter, Scenario, Value } from "../../probing/inputs.ts";
import { Slot } from "../../probing/slots.ts";
import { Classes } from "../../probing/usage/classes.ts";
import { inferUses } from "../../probing/usage/index.ts";
import { only } from "../../probing/usage/parameters.ts";
import { Shapes } from "../../probing/usage/shapes.ts";
import type { Survey } from "../../probing/usage/survey.ts";
import { inDialect } from "./dialect.ts";
import { child, descendants, type Es, idOf, isClass, isFunction, list, type Parsed } from "./estree.ts";
import { literalsOf, oddNumbersOf } from "./facts.ts";
import { lower, parameterName } from "./lower.ts";
import { quoted } from "./spelling.ts";
import { Types } from "./types.ts";

export interface CatalogRequest {
  members: Member[];
  original: Parsed;
  candidate: Parsed | undefined;
  /** Files whose types the original imports. */
  imported: Parsed[];
  /** The name of the outermost function around each of the original's. */
  scopes: Map<number, string>;
}

/** All that a caller can do with a module, and with what. */
export function catalogOf({ members, original, candidate, imported, scopes }: CatalogRequest): Catalog {
  const versions = candidate ? [original, candidate] : [original];
  const nodes = new Map(
    descendants(original.program)
      .filter((node) => isFunction(node) || isClass(node))
      .map((node) => [idOf(node), node]),
  );
  const classes = members.filter(({ kind }) => kind === "class");
  const walker = inferUses(lower(original.program), candidate && lower(candidate.program));
  const types = new Types(original, imported, new Map(classes.map(({ id = 0, name }) => [id, `class:${name}`])));
  const failures = [
    "Error",
    ...classes.filter(({ name }) => /Error$/.test(name)).map(({ name }) => `{module}.${name}`),
    "TypeError",
  ];
  const shapes = new Shapes(new Classes(surveyOf(classes), walker.instances), failures, false, []);
  const literals: Literal[] = versions.flatMap((version) => literalsOf(version));

  const parametersOf = (id: number | undefined): Parameter[] => {
    const node = functionOf(nodes.get(id ?? 0));
    const slots = walker.functions.get(node ? idOf(node) : 0)?.parameters;
    const listed = list(node, "params").filter(({ name }) => name !== "this");
    // A function that is not the module's own, or that reads `arguments`, may take anything.
    if (
      !node
        ? !nodes.has(id ?? 0)
        : listed.length === 0 && /\barguments\b/.test(original.text.slice(node.start, node.end))
    ) {
      return [
        {
          ...only("args", { kind: "list", weight: 1, item: inDialect(shapes.of(undefined, "value")) }),
          passed: "rest",
          optional: true,
        },
      ];
    }
    return listed.map((parameter, index) => {
      const name = parameterName(parameter, index);
      const inner = child(parameter, "parameter") ?? parameter;
      const slot = slots?.get(name) ?? new Slot();
      const hint = types.ofParameter(parameter, name, node as Es);
      const isRest = inner.type === "RestElement";
      const shape = inDialect(
        shapes.of(
          isRest ? slot.use("is list") : slot,
          name,
          isRest && hint && hint.name !== "list" ? { name: "list", args: [hint] } : hint,
        ),
      );
      const isOptional =
        Boolean(inner.optional) ||
        inner.type === "AssignmentPattern" ||
        isRest ||
        (!hint && slot.marks.has("nullable")) ||
        types.docsOf(node as Es).includes(`[${name}`);
      return { name, shape, optional: isOptional, passed: isRest ? "rest" : "positional" };
    });
  };
  const act = (id: string, { name, kind, id: code }: Member, target: string, on?: string): Action => ({
    id,
    label: name || "calling it",
    template: kind === "getter" || kind === "value" ? target : `${kind === "class" ? "new " : ""}${target}({args})`,
    parameters: kind === "getter" || kind === "value" ? [] : parametersOf(code),
    result: kind === "class" ? name || "instance" : "result",
    scopes: [scopes.get(idOf(functionOf(nodes.get(code ?? 0)) ?? { type: "", start: -1, end: 0 })) ?? ""],
    on,
    ...((kind === "getter" || kind === "value") && { role: "look" }),
  });
  const waitingOn = (type: string): Action[] =>
    versions.some(({ text }) => /\bset(Timeout|Interval|Immediate)\b/.test(text)) ? waits(type) : [];
  const methodsOn = (type: string, methods: Member[]): Action[] => [
    ...waitingOn(type),
    ...methods.map((method) => act(`${type}.${method.name}`, method, `{on}.${method.name}`, type)),
    {
      id: `${type} look`,
      label: "looking at it",
      template: "{on}",
      parameters: [],
      result: "result",
      on: type,
      role: "look",
    },
  ];

  const makers = new Map(
    classes.map((found) => [`class:${found.name}`, [act(`class:${found.name}`, found, exported(found.name))]]),
  );
  const actions = members.flatMap((member) => {
    const { name, kind, members: inner = [], statics = [] } = member;
    const within = (kind === "class" ? statics : inner).map((each) =>
      act(`${name}.${each.name}`, each, `${exported(name)}.${each.name}`),
    );
    return kind === "class"
      ? [...(makers.get(`class:${name}`) ?? []), ...methodsOn(`class:${name}`, inner), ...within]
      : [act(name, member, exported(name)), ...within];
  });
  const words = literals.flatMap(({ value }): Value[] =>
    typeof value === "string" && /^[\w-]{1,12}$/.test(value) ? [{ kind: "text", atom: value }] : [],
  );
  const text = (name: string): Parameter => ({
    ...only(name, { kind: "text", weight: 1 }),
    shape: { ...only(name, { kind: "text", weight: 1 }).shape, constants: words },
  });

  return {
    actions,
    makers,
    checks: checksOf(members),
    literals,
    samples: versions
      .flatMap(({ comments }) => comments)
      .flatMap(({ value }) => [...value.matchAll(/(?<!\w)(["'`])(.{1,80}?)\1(?!\w)/g)].map((match) => match[2] ?? "")),
    oddNumbers: oddNumbersOf(versions.map((version) => version.text).join("\n")),
    actionsOn(type) {
      const [head = "", ...rest] = type.split(" ");
      const methods = rest.map(
        (entry): Member => ({
          name: entry.replace(/^get:|=.*/g, ""),
          kind: entry.startsWith("get:") ? "getter" : "function",
          id: Number(entry.split("=")[1]),
        }),
      );
      if (head === "object:") return methodsOn(type, methods);
      if (!head.startsWith("function:")) return protocolActions(type);
      return [
        act(type, { name: "", kind: "function", id: Number(head.slice("function:".length)) }, "{on}", type),
        ...methodsOn(type, methods).slice(0, -1),
      ];
    },
    settingsFor: (asked) => settingsFor(asked, text),
    guesses: () => [],
    anything: (name) => inDialect(shapes.of(undefined, name)),
  };
}

/** A class stands for its constructor. */
function functionOf(node: Es | undefined): Es | undefined {
  return isClass(node)
    ? child(
        list(child(node, "body"), "body").find(({ kind }) => kind === "constructor"),
        "value",
      )
    : node;
}

function exported(name: string): string {
  return name === "" ? "{module}" : /^[A-Za-z_$][\w$]*$/.test(name) ? `{module}.${name}` : `{module}[${quoted(name)}]`;
}

function surveyOf(classes: Member[]): Survey {
  const entries = classes.map(({ name, bases = [], members = [] }) => [
    `class:${name}`,
    {
      name,
      module: "class",
      own: true,
      abstract: [],
      make: {},
      bases: bases.map((base) => `class:${base}`),
      members: members.map((member) => ({ name: `$${member.name}`, kind: "method" })),
    },
  ]);
  return {
    exported: [],
    classes: Object.fromEntries(entries),
    names: classes.map(({ name }) => ({ name, kind: "class", type: `class:${name}` })),
  };
}

function checksOf(members: Member[]): Scenario[] {
  const names = members.flatMap(({ name, members: inner = [], statics = [] }) => [
    name,
    ...[...inner, ...statics].map((member) => `${name}.${member.name}`),
  ]);
  const steps = names.map((name, id) => {
    const template = `interfaceOf({module}, ${quoted(name)})`;
    return {
      id,
      args: [],
      action: { id: `check:${template}`, label: "public interface", template, parameters: [], result: "found" },
    };
  });
  const reimport = {
    id: "check:import",
    label: "import",
    template: "await world.importAgain()",
    parameters: [],
    result: "{module}",
  };
  return [[{ id: 0, action: reimport, args: [] }], ...(steps.length > 0 ? [steps] : [])];
}

/** Timers show only if time passes between calls, and after the last. */
function waits(type: string): Action[] {
  return [
    ["a moment", 1],
    ["a while", 1_000_000],
  ].map(([label, milliseconds]) => ({
    id: `${type} ${label}`,
    label: `waiting ${label}`,
    template: `await world.pass(${milliseconds})`,
    parameters: [],
    on: type,
  }));
}

function protocolActions(type: string): Action[] {
  const action = (label: string, template: string, rest: Partial<Action> = {}): Action[] => [
    { id: `${type} ${label}`, label, template, parameters: [], result: "result", on: type, ...rest },
  ];
  const most = only("most", {
    kind: "code",
    weight: 1,
    choices: ["50", "50", "1", "2"].map((atom) => ({ kind: "code", atom })),
  });
  if (type === "awaitable") return action("awaiting", "await world.wait({on})");
  if (type === "iterator") return action("iterating", "await world.take({on}, {0})", { parameters: [most] });
  return type === "container"
    ? action("emptying it", "({on}.clear ? {on}.clear() : {on}.splice?.(0))", { result: "", role: "tamper" })
    : [];
}

function settingsFor(asked: string, text: (name: string) => Parameter): Action[] {
  const [topic = "", subject = ""] = asked.split(/:(.*)/s);
  const setting = settingMaker(asked);
  const amount = (name: string): Parameter[] => [only(name, { kind: "int", weight: 1 })];
  const name = quoted(subject).replaceAll("{", "\\x7b");
  if (topic === "clock")
    return [
      setting("later", "await world.pass({0})", amount("milliseconds")),
      setting("much later", "await world.pass({0} * 1000)", amount("seconds")),
    ];
  if (topic === "random") return [setting("seeded", "world.seed({0})", amount("seed"))];
  if (topic === "env") return [setting("environment", `world.setEnv(${name}, {0})`, [text(subject.toLowerCase())])];
  return topic === "file" && /^\w[\w. -]*$/.test(subject)
    ? [setting("file", `world.file(${name}, {0})`, [text("content")])]
    : [];
}
