import type { Member } from "../../../../sandbox/probes/javascript/probe/survey.ts";
import { checkScenarios, HOW_MANY } from "../../probing/actions.ts";
import { only, positional } from "../../probing/forms.ts";
import type { Action, Catalog, Literal, Parameter, Scenario, Value } from "../../probing/inputs.ts";
import { Classes } from "../../probing/usage/classes.ts";
import { inferUses } from "../../probing/usage/index.ts";
import type { Survey } from "../../probing/usage/survey.ts";
import { boundMethodsOf } from "./bound-methods.ts";
import { specialIn } from "./changed-conditions.ts";
import { inDialect } from "./dialect.ts";
import { descendants, type Es, idOf, isClass, isFunction, type Parsed } from "./estree.ts";
import { inheritsDifferently, literalsOf, looksUpDifferently, oddNumbersOf, searchesDifferently } from "./facts.ts";
import { failuresOf } from "./failures.ts";
import { lower } from "./lower.ts";
import { typeTestOf } from "./lower-tests.ts";
import { functionOf, parameterReader } from "./parameters.ts";
import { patternOf } from "./patterns.ts";
import { listening, protocolActions, settingsFor, waits } from "./protocols.ts";
import { JavaScriptShapes } from "./shapes.ts";
import { quoted } from "./spelling.ts";
import { Types } from "./types.ts";

const NOWHERE: Es = { type: "", start: -1, end: 0 };

interface CatalogRequest {
  members: Member[];
  original: Parsed;
  candidate: Parsed | undefined;
  /** Files whose types the original imports. */
  imported: Parsed[];
  /** The `.d.ts` beside a JavaScript file. */
  declarations?: Parsed;
  /** The name of the outermost function around each of the original's. */
  scopes: Map<number, string>;
}

/** All that a caller can do with a module, and with what. */
export function catalogOf({ members, original, candidate, imported, declarations, scopes }: CatalogRequest): Catalog {
  const versions = candidate ? [original, candidate] : [original];
  const nodes = new Map(
    descendants(original.program)
      .filter((node) => isFunction(node) || isClass(node))
      .map((node) => [idOf(node), node]),
  );
  const classes = members.filter(({ kind }) => kind === "class");
  const walker = inferUses(lower(original.program), candidate && lower(candidate.program));
  const types = new Types(
    original,
    imported,
    new Map(classes.map(({ id = 0, name }) => [id, `class:${name}`])),
    declarations,
  );
  const failures = failuresOf(
    versions,
    classes.map(({ name }) => name).filter((name) => /Error$/.test(name)),
  );
  const [before = [], after = []] = versions.map(({ program }) =>
    descendants(program).flatMap((node) => typeTestOf(node)?.type ?? []),
  );
  const newTypes = [...new Set(after)].filter((type) => !before.includes(type));
  const shapes = new JavaScriptShapes(
    new Classes(surveyOf(classes), walker.instances),
    failures,
    newTypes,
    inheritsDifferently(versions),
    looksUpDifferently(versions),
  );
  const parameters = parameterReader({ nodes, walker, types, shapes });
  const literals: Literal[] = versions.flatMap((version) => literalsOf(version));

  const act = (id: string, { name, kind, id: code }: Member, target: string, on?: string): Action => {
    const common = {
      id,
      label: name || "calling it",
      scopes: [scopes.get(idOf(functionOf(nodes, code) ?? NOWHERE)) ?? ""],
      on,
    };
    if (kind === "getter" || kind === "value")
      return { ...common, template: target, parameters: [], result: "result", role: "look" };
    if (kind === "setter")
      return {
        ...common,
        id: `${id}=`,
        label: `setting ${name}`,
        template: `${target} = {0}`,
        parameters: parameters(code).map((each) => ({ ...each, optional: false })),
      };
    if (/^\[Symbol\.(asyncI|i)terator\]$/.test(name))
      return {
        ...common,
        label: "iterating",
        template: `await world.take(${target}(), {0})`,
        parameters: [HOW_MANY],
        result: "taken",
      };
    if (name === "[Symbol.toPrimitive]")
      return {
        ...common,
        label: "converting",
        template: "[String({on}), Number({on})]",
        parameters: [],
        result: "result",
      };
    const template = `${kind === "class" ? "new " : ""}${target}({args})`;
    return {
      ...common,
      template,
      parameters: parameters(code),
      result: kind === "class" ? name || "instance" : "result",
    };
  };
  const sourceOf = (id: number | undefined): string => {
    const { start = 0, end = 0 } = nodes.get(id ?? 0) ?? {};
    return original.text.slice(start, end);
  };
  const events = versions.flatMap(({ text }) =>
    [...text.matchAll(/\.emit\(\s*(["'][\w:.-]+["'])/g)].map(([, event = ""]) => event),
  );
  const waitingOn = (type: string): Action[] =>
    versions.some(({ text }) => /\bset(Timeout|Interval|Immediate)\b/.test(text)) ? waits(type) : [];
  const methodsOn = (type: string, methods: Member[]): Action[] => [
    ...waitingOn(type),
    ...methods.map((method) => act(`${type}.${method.name}`, method, `{on}${access(method.name)}`, type)),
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
      act(`${name}.${each.name}`, each, exported(name) + access(each.name)),
    );
    const plain = act(name, { ...member, kind: kind === "class" ? "function" : kind }, exported(name));
    if (kind !== "class") return [plain, ...within];
    const type = `class:${name}`;
    const allowsCall =
      /^function/.test(sourceOf(member.id)) && /\bthis instanceof\b|\bnew\.target\b/.test(sourceOf(member.id));
    return [
      ...(makers.get(type) ?? []),
      ...(allowsCall ? [plain] : []),
      ...methodsOn(type, inner),
      // Callers hand these on as callbacks, so they are called without their object.
      ...boundMethodsOf(nodes.get(member.id ?? 0), inner).map((method) =>
        act(`${type}.${method.name} unbound`, method, `(0, {on}${access(method.name)})`, type),
      ),
      ...(member.emits ? listening(type, events) : []),
      ...within,
    ];
  });
  const words = literals.flatMap(({ value }): Value[] =>
    typeof value === "string" && /^[\w-]{1,12}$/.test(value) ? [{ kind: "text", atom: value }] : [],
  );
  const text = (name: string): Parameter =>
    positional({ ...only(name, { kind: "text", weight: 1 }).shape, constants: words });

  return {
    actions,
    makers,
    checks: checksOf(members),
    literals,
    samples: versions
      .flatMap(({ comments }) => comments)
      .flatMap(({ value }) => [...value.matchAll(/(?<!\w)(["'`])(.{1,80}?)\1(?!\w)/g)].map((match) => match[2] ?? "")),
    anyNumbers: searchesDifferently(versions) ? [{ kind: "code", atom: "NaN" }] : [],
    special: specialIn(versions),
    oddNumbers: oddNumbersOf(versions.map((version) => version.text).join("\n")),
    counters: { int: "$sweep.count", float: "($sweep.count / 100)", datetime: "new Date($sweep.count * 864e5)" },
    actionsOn(type) {
      const [head = "", ...rest] = type.split(" ");
      const methods = rest.map(
        (entry): Member => ({
          name: entry.replace(/^\w+:|=.*/g, ""),
          kind: entry.split(":")[0] as Member["kind"],
          id: Number(entry.split("=")[1]),
        }),
      );
      if (head === "object:") return methodsOn(type, methods);
      if (!head.startsWith("function:")) return protocolActions(type);
      const id = Number(head.slice("function:".length));
      const plain = act(type, { name: "", kind: "function", id }, "{on}", type);
      const asMethod = {
        ...plain,
        id: `${type} as a method`,
        label: "calling it as a method",
        template: '{on}.apply(world.callback("receiver"), [{args}])',
      };
      return [plain, ...(/\bthis\b/.test(sourceOf(id)) ? [asMethod] : []), ...methodsOn(type, methods).slice(0, -1)];
    },
    settingsFor: (asked) => settingsFor(asked, text),
    patternOf: (source) =>
      patternOf({
        pattern: source.slice(1, source.lastIndexOf("/")),
        flags: source.slice(source.lastIndexOf("/") + 1),
      }),
    guesses: () => [],
    anything: (name) => inDialect(shapes.of(undefined, name)),
  };
}

function access(member: string): string {
  return member.startsWith("[") ? member : `.${member}`;
}

function exported(name: string): string {
  return name === ""
    ? "{module}"
    : /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name)
      ? `{module}.${name}`
      : `{module}[${quoted(name)}]`;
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
    ...[...inner, ...statics]
      .filter((member) => member.kind !== "setter" && !member.name.startsWith("["))
      .map((member) => `${name}.${member.name}`),
  ]);
  const looks = names.map((name) => `interfaceOf({module}, ${quoted(name)})`);
  return checkScenarios("await world.importAgain()", looks);
}
