import type { Action, Form, SavedStep, SavedValue } from "../../probing/inputs.ts";
import {
  bare,
  child,
  childrenOf,
  descendants,
  dotted,
  type Es,
  isFunction,
  keyOf,
  list,
  type Parsed,
} from "./estree.ts";

const MOST_CALLS = 1200;
const MOST_ITEMS = 60;
const LONGEST_TEXT = 1500;
const LONGEST_FUNCTION = 120;
const DEEPEST = 8;
/** An array, and the properties that it is given. */
const MERGED: Form = { kind: "tuple", weight: 1, flavour: "merged" };

type Scope = ReadonlyMap<string, Es>;

const functionSources: WeakMap<Es, string> = new WeakMap();

/**
 * The calls that tests and examples make, as far as their arguments are written out. The tests are read, not run.
 * A module that is one function goes by `moduleName` where the package's entry offers it.
 */
export function callsInTests(tests: Parsed[], actions: Action[], packageName = "", moduleName = ""): SavedStep[][] {
  const found = new Map<string, SavedStep[]>();
  for (const { program, text } of tests) {
    for (const node of descendants(program).filter(standsAlone))
      functionSources.set(node, text.slice(node.start, node.end));
    const imported = importedNames(program, packageName);
    const actionFor = (call: Es, scope: Scope, depth: number): SavedStep[] => {
      const callee = bare(child(call, "callee"));
      const name = keyOf(callee) ?? callee?.name;
      if (!name || depth > DEEPEST) return [];
      const receiver = resolved(child(callee, "object"), scope);
      const made = receiver?.callee ? actionFor(receiver, scope, depth + 1) : [];
      const isOffered = name === moduleName && imported.has(dotted(child(callee, "object")) ?? "");
      const isWhole =
        (isOffered || imported.has(callee?.name ?? "")) && !actions.some(({ label, on }) => label === name && !on);
      const action =
        actions.find(({ label, on }) => label === name && on !== undefined && on === made[0]?.action) ??
        actions.find(
          ({ label, on, template }) =>
            !on &&
            (isWhole
              ? /\{module\}\(/.test(template)
              : label === name && (!receiver || imported.has(dotted(child(callee, "object")) ?? ""))),
        );
      if (!action) return [];
      const args = argumentsOf(
        action,
        list(call, "arguments").map((node) => valueIn(node, scope, 0)),
      );
      const own = { action: action.id, args };
      return action.on
        ? [...made, { ...own, id: made.length, type: action.on, on: { step: 0, path: "" } }]
        : [{ ...own, id: 0 }];
    };
    const visit = (node: Es, outer: Scope): void => {
      const scope = withVariables(node, outer);
      const steps = node.callee ? actionFor(node, scope, 0) : [];
      if (steps.some(({ args }) => args.length > 0)) found.set(JSON.stringify(steps), steps);
      const { body, rows = [] } = tableIn(node, scope) ?? {};
      for (const [, inner] of childrenOf(node)) if (inner !== body) visit(inner, scope);
      for (const row of rows) if (body && found.size < MOST_CALLS * 4) visit(body, new Map([...scope, ...row]));
    };
    visit(program, new Map());
  }
  // An even spread, where there are too many.
  const stride = Math.ceil(found.size / MOST_CALLS);
  return [...found.values()].filter((_, index) => index % stride === 0);
}

/** A short function in plain JavaScript that names nothing but its parameters, and so works anywhere. */
function standsAlone(node: Es): boolean {
  if (node.type !== "ArrowFunctionExpression" || node.end - node.start > LONGEST_FUNCTION) return false;
  const parts = descendants(node);
  const parameters = parts.flatMap((part) => list(part, "params").map(({ name }) => name));
  const members = parts.flatMap((part) => (part.type === "MemberExpression" && !part.computed ? [part.property] : []));
  return parts.every(
    (part) =>
      !/^(TS|JSX|This|Meta|Import)/.test(part.type) &&
      (!part.name || parameters.includes(part.name) || members.includes(part)),
  );
}

/** What a test gets from the project's own files. */
function importedNames(program: Es, packageName: string): Set<string> {
  const isOwn = (source: Es | undefined): boolean =>
    /^[.#~]|^@\//.test(String(source?.value)) || source?.value === packageName;
  return new Set(
    descendants(program).flatMap((node) => {
      // Examples seldom show the import.
      if (node.name && node.name.toLowerCase() === packageName.replace(/^@.*\/|\W/g, "")) return node.name;
      if (node.type === "ImportDeclaration" && isOwn(child(node, "source")))
        return list(node, "specifiers").map((each) => child(each, "local")?.name ?? "");
      const init = child(node, "init");
      return dotted(child(init, "callee")) === "require" && isOwn(list(init, "arguments")[0])
        ? (child(node, "id")?.name ?? [])
        : [];
    }),
  );
}

function withVariables(node: Es, outer: Scope): Scope {
  const declarators = list(node, "body").flatMap((statement) => list(statement, "declarations"));
  if (declarators.length === 0) return outer;
  const own = new Map(declarators.flatMap((each) => bindings(child(each, "id"), child(each, "init"), outer)));
  // `list.extra = 1` is as much a part of the value as what its literal holds.
  for (const statement of list(node, "body")) {
    const [target, value] = ["left", "right"].map((side) => child(statement, "expression", side));
    const name = child(target, "object")?.name ?? "";
    const literal = own.get(name);
    if (child(statement, "expression")?.operator !== "=" || !(literal?.elements || literal?.properties)) continue;
    const property = { ...statement, type: "Property", key: target?.property, computed: target?.computed, value };
    if (keyOf(property)) own.set(name, { ...literal, properties: [...list(literal, "properties"), property] });
  }
  return new Map([...outer, ...own]);
}

function bindings(pattern: Es | undefined, value: Es | undefined, scope: Scope): [string, Es][] {
  if (!pattern || !value) return [];
  if (pattern.name) return [[pattern.name, resolved(value, scope) ?? value]];
  return [
    ...((pattern.elements as (Es | undefined)[] | undefined) ?? []).flatMap((each, index) =>
      bindings(each, partOf(resolved(value, scope), String(index)), scope),
    ),
    ...list(pattern, "properties").flatMap((each) =>
      bindings(child(each, "value"), partOf(resolved(value, scope), keyOf(each)), scope),
    ),
  ];
}

/** A loop over written-out cases: `rows.forEach(run)`, `for (row of rows)` or `it.each(rows)(name, run)`. */
function tableIn(node: Es, scope: Scope): { body?: Es; rows: [string, Es][][] } | undefined {
  const callee = child(node, "callee");
  const isEach = keyOf(child(callee, "callee")) === "each";
  const source = isEach
    ? list(callee, "arguments")[0]
    : keyOf(callee) === "forEach"
      ? child(callee, "object")
      : node.type === "ForOfStatement"
        ? child(node, "right")
        : undefined;
  const cases = list(resolved(source, scope), "elements");
  const run = list(node, "arguments").find(isFunction);
  if (cases.length === 0) return undefined;
  const parameters = run
    ? list(run, "params")
    : list(child(node, "left"), "declarations").map((each) => child(each, "id"));
  const patternFor = (row: Es): Es | undefined =>
    isEach && row.elements ? { ...row, elements: parameters } : parameters[0];
  return { body: run ?? child(node, "body"), rows: cases.map((row) => bindings(patternFor(row), row, scope)) };
}

/** The expression that a name or a member stands for. */
function resolved(wrapped: Es | undefined, scope: Scope, depth = 0): Es | undefined {
  const node = bare(wrapped);
  if (!node || depth > DEEPEST) return undefined;
  if (node.name) return scope.has(node.name) ? (resolved(scope.get(node.name), scope, depth + 1) ?? node) : node;
  if (node.type !== "MemberExpression") return node;
  const key = keyOf(node) ?? String(child(node, "property")?.value);
  return resolved(partOf(resolved(child(node, "object"), scope, depth + 1), key), scope, depth + 1);
}

function partOf(node: Es | undefined, key: string | undefined): Es | undefined {
  return (
    list(node, "elements")[Number(key)] ??
    child(
      list(node, "properties").find((each) => keyOf(each) === key),
      "value",
    )
  );
}

function argumentsOf({ parameters }: Action, values: (SavedValue | undefined)[]): SavedValue[] {
  return parameters.flatMap(({ name, passed }, index): SavedValue[] => {
    const rest = values.slice(index).filter((value) => value !== undefined);
    const value: SavedValue | undefined =
      passed === "rest" && rest.length > 0 ? { kind: "list", items: rest } : values[index];
    return value ? [{ ...value, name }] : [];
  });
}

function valueIn(written: Es | undefined, scope: Scope, depth: number): SavedValue | undefined {
  const node = resolved(written, scope);
  if (!node || depth > DEEPEST) return undefined;
  const inner = (part: Es | undefined): SavedValue | undefined => valueIn(part, scope, depth + 1);
  // With a part left out, it would no longer be what a caller passes.
  const whole = (kind: SavedValue["kind"], items: (SavedValue | undefined)[]): SavedValue | undefined =>
    items.every((item) => item !== undefined) && items.length <= MOST_ITEMS ? { kind, items } : undefined;
  const array = node.elements ? whole("list", list(node, "elements").map(inner)) : undefined;
  if (node.properties) {
    const fields = list(node, "properties").map((each) => {
      const [name, value] = [keyOf(each), inner(child(each, "value"))];
      return name !== undefined && value ? { ...value, name } : undefined;
    });
    const object = whole("stub", fields);
    if (!node.elements) return object;
    return array && object && { kind: "tuple", items: [array, object], form: MERGED };
  }
  if (node.elements) return array;
  if (dotted(child(node, "callee")) === "Date" && list(node, "arguments").length === 1) {
    const time = new Date(inner(list(node, "arguments")[0])?.atom as string).getTime();
    return Number.isNaN(time) ? undefined : { kind: "datetime", atom: time / 1000 };
  }
  if (functionSources.has(node)) return { kind: "code", atom: functionSources.get(node) };
  if (node.regex) return { kind: "code", atom: String(node.raw) };
  if (node.name === "undefined" || (node.type === "Literal" && node.value === null))
    return { kind: "none", form: { kind: "none", weight: 1, flavour: node.name ?? "null" } };
  if (keyOf(child(node, "callee")) === "split") {
    const [text, separator] = [child(node, "callee", "object"), list(node, "arguments")[0]].map(
      (part) => inner(part)?.atom,
    );
    if (typeof text === "string" && typeof separator === "string")
      return whole(
        "list",
        text.split(separator).map((atom) => ({ kind: "text", atom })),
      );
  }
  const atom = atomOf(node, (part) => inner(part)?.atom);
  if (typeof atom === "string") return atom.length <= LONGEST_TEXT ? { kind: "text", atom } : undefined;
  if (typeof atom === "boolean") return { kind: "bool", atom };
  return typeof atom === "number" && Math.abs(atom) < 2 ** 53
    ? { kind: Number.isInteger(atom) ? "int" : "float", atom }
    : undefined;
}

function atomOf(node: Es, of: (part: Es | undefined) => SavedValue["atom"]): unknown {
  if (node.type === "TemplateLiteral")
    return list(node, "quasis")
      .map(({ value }, index) => `${(value as { cooked: string }).cooked}${of(list(node, "expressions")[index]) ?? ""}`)
      .join("");
  if (node.type === "UnaryExpression") return node.operator === "-" ? -Number(of(child(node, "argument"))) : undefined;
  if (node.type !== "BinaryExpression") return node.value;
  const [left, right] = [of(child(node, "left")), of(child(node, "right"))];
  if (node.operator === "*") return Number(left) * Number(right);
  return node.operator === "+" && typeof left === "string" && right !== undefined ? left + right : undefined;
}
