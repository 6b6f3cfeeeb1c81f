import { only, positional } from "../../../probing/forms.ts";
import type { Action, Catalog, Form } from "../../../probing/inputs.ts";
import { Slot } from "../../../probing/slots.ts";
import { Classes } from "../../../probing/usage/classes.ts";
import { inferUses } from "../../../probing/usage/index.ts";
import { closureParameters, parametersOf } from "../../../probing/usage/parameters.ts";
import { Shapes } from "../../../probing/usage/shapes.ts";
import type { Member, Survey } from "../../../probing/usage/survey.ts";
import { descendants, dottedName, isMainGuard, type Py } from "../../../probing/usage/tree.ts";
import type { Guess } from "../../../probing/usage/uses.ts";
import { isOpenToCallers } from "../used-elsewhere.ts";
import { attributesOf, stateAttributes } from "./attributes.ts";
import { specialIn } from "./changed-conditions.ts";
import { checksOf } from "./checks.ts";
import { errorsOf, incidentalNames, literalsOf, oddNumbersOf, samplesOf } from "./facts.ts";
import { type ClassContext, makerOf, memberActions, overridingMakers, scopeAt } from "./members.ts";
import { protocolActions, settingsFor } from "./protocols.ts";

const GUESSABLE: Guess[] = [
  "text",
  "int",
  "float",
  "bytes",
  "list",
  "map",
  "tuple",
  "callback",
  "file",
  "datetime",
  "decimal",
  "object",
];

interface CatalogRequest {
  survey: Survey;
  original: Py;
  candidate: Py | undefined;
  /** Both versions' text. */
  text: string;
  /** Private or imported names that other files use, which makes them public. */
  usedElsewhere: ReadonlySet<string>;
  computed: string[];
}

/** All that a caller can do with a module, and with what. */
export function catalogOf(request: CatalogRequest): { catalog: Catalog; classes: Classes } {
  const { survey, original, candidate, text } = request;
  const trees = candidate ? [original, candidate] : [original];
  const walker = inferUses(original, candidate);
  const names = publicNames(request);
  const classes = new Classes(survey, walker.instances, (name) => names.some((member) => member.name === name));
  const shapes = new Shapes(classes, errorsOf(trees, classes.errors()), /timezone|tzinfo|utcoffset/.test(text), [
    ...walker.testedTypes,
  ]);
  const literals = trees.flatMap((tree) => literalsOf(tree));
  const [attributes, state] = [attributesOf(original), stateAttributes(original)];

  const actions = names.flatMap((member): Action[] => {
    const { name, kind, line } = member;
    const base = { id: name, label: name, result: "result", scopes: [scopeAt(line, walker)] };
    if (kind === "function")
      return [{ ...base, template: `{module}.${name}({args})`, parameters: parametersOf(member, walker, shapes) }];
    if (isPattern(name, original)) return patternActions(name, shapes);
    return kind === "value" && isState(member, original)
      ? [{ ...base, template: `{module}.${name}`, parameters: [], role: "look" }]
      : [];
  });
  const makers = new Map<string, Action[]>();
  for (const [key, found] of Object.entries(survey.classes)) {
    const inherited = found.bases.flatMap((base) => attributes.get(base.split(":")[1] ?? "") ?? []);
    const context: ClassContext = { key, found, walker, shapes, state, attributes: [...new Set(inherited)] };
    const isExported = names.some(({ type, kind }) => kind === "class" && type === key);
    if (found.own) actions.push(...memberActions(context));
    const made = found.choices ? [memberOf(key, found.name, classes)] : [makerOf(context)];
    if (classes.isReachable(key) || isExported) makers.set(key, made);
    if (found.own) actions.push(...(makers.get(key) ?? []));
    if (found.own && isExported) actions.push(...overridingMakers(context, original));
  }
  if (trees.some((tree) => tree.body?.some(isMainGuard))) actions.push(scriptAction(shapes));

  const words = [
    ...new Set(
      literals.flatMap(({ value }) => (typeof value === "string" && /^[\w-]{1,12}$/.test(value) ? value : [])),
    ),
  ];
  const catalog: Catalog = {
    actions,
    makers,
    checks: checksOf(names, survey, original, candidate, request.computed),
    literals,
    samples: samplesOf(original, text),
    oddNumbers: oddNumbersOf(text),
    special: specialIn(trees),
    counters: {
      int: "_count",
      float: "(_count / 100)",
      decimal: "Decimal(_count).scaleb(-2)",
      date: "(date(1970, 1, 1) + timedelta(_count))",
      datetime: "(datetime(1970, 1, 1) + timedelta(_count))",
    },
    actionsOn(type) {
      const line = /^function:(\d+)$/.exec(type)?.[1];
      if (line === undefined) return protocolActions(type, shapes);
      const found = walker.functions.get(Number(line));
      const parameters = closureParameters(found, shapes);
      return [
        {
          id: type,
          label: "calling it",
          template: "{on}({args})",
          parameters,
          result: "result",
          on: type,
          scopes: [found?.scope ?? ""],
        },
      ];
    },
    settingsFor: (asked) => settingsFor(asked, shapes, words),
    guesses: (): Form[] => [
      ...GUESSABLE.flatMap((guess) => shapes.formsOf(guess, new Slot(), "value")),
      ...(makers.size > 0 ? [{ kind: "made" as const, weight: 2, types: [...makers.keys()] }] : []),
    ],
    anything: (name) => shapes.of(new Slot(), name),
  };
  return { catalog, classes };
}

function publicNames({ survey, original, usedElsewhere }: CatalogRequest): Member[] {
  const incidental = incidentalNames(original);
  const defined = new Set(
    descendants(original).flatMap((node) =>
      node.ctx === "Store" ? (node.id ?? []) : node.body ? (node.name ?? []) : [],
    ),
  );
  const hasStarImport = descendants(original).some((node) => node.names?.some(({ name }) => name === "*"));
  return survey.names.filter(({ name }) => {
    if (!/^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(name)) return false;
    if (survey.exported.includes(name) || usedElsewhere.has(name)) return true;
    return isOpenToCallers(name, usedElsewhere) && !incidental.has(name) && (defined.has(name) || !hasStarImport);
  });
}

/** A public value that calls could change: an object, a container, or a name that a function rebinds. */
function isState({ name, value, type }: Member, tree: Py): boolean {
  const isRebound = descendants(tree).some((node) => node.identifiers?.includes(name));
  return isRebound || Boolean(type) || /^(list|map|set)$/.test(value?.kind ?? "");
}

function isPattern(name: string, tree: Py): boolean {
  return (tree.body ?? []).some(
    ({ targets, target, value }) => (targets?.[0] ?? target)?.id === name && dottedName(value?.func) === "re.compile",
  );
}

/** Callers match with a public pattern themselves, so no function of the module need show that it changed. */
function patternActions(name: string, shapes: Shapes): Action[] {
  const shape = shapes.of(new Slot().use("is text"), "text");
  const forms: Form[] = [
    { kind: "text", weight: 3, look: "pattern" },
    { kind: "text", weight: 1 },
  ];
  return ["search", "fullmatch"].map((method) => ({
    id: `${name}.${method}`,
    label: `${name}.${method}`,
    template: `{module}.${name}.${method}({0})`,
    parameters: [positional({ ...shape, forms })],
    result: "found",
    scopes: [""],
  }));
}

function memberOf(key: string, label: string, classes: Classes): Action {
  const [form = { kind: "none", weight: 1 }] = classes.forms(key) ?? [];
  return { id: key, label, template: "{0}", parameters: [only("member", form)], result: "member" };
}

function scriptAction(shapes: Shapes): Action {
  const item = shapes.of(new Slot().use("is text"), "arg");
  const file = {
    ...item,
    forms: [...item.forms, { kind: "file" as const, weight: 0.2, item: shapes.content(new Slot()) }],
  };
  const parameters = [only("args", { kind: "list", weight: 1, item: file })];
  return {
    id: "script",
    label: "running it as a script",
    template: "world.run_as_script({0})",
    parameters,
    result: "status",
    scopes: [""],
  };
}
