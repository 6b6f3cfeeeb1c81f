import { wordsIn } from "../../../../run/words.ts";
import { plainShape, positional } from "../../../probing/forms.ts";
import type { Action, Parameter, Shape } from "../../../probing/inputs.ts";
import { snakeCase } from "../../../probing/names.ts";
import type { Slot } from "../../../probing/slots.ts";
import type { Walker } from "../../../probing/usage/index.ts";
import { parametersOf } from "../../../probing/usage/parameters.ts";
import type { Shapes } from "../../../probing/usage/shapes.ts";
import type { Member, SurveyedClass } from "../../../probing/usage/survey.ts";
import { docstringOf, isPrivate, type Py } from "../../../probing/usage/tree.ts";
import { protocolActions } from "./protocols.ts";

/** How callers reach a special method. */
const OPERATIONS: Record<string, string> = {
  len: "len({on})",
  str: "str({on})",
  repr: "repr({on})",
  bool: "bool({on})",
  int: "int({on})",
  float: "float({on})",
  bytes: "bytes({on})",
  abs: "abs({on})",
  neg: "-{on}",
  pos: "+{on}",
  invert: "~{on}",
  iter: "iter({on})",
  reversed: "reversed({on})",
  format: "format({on}, {0})",
  call: "{on}({args})",
  contains: "{0} in {on}",
  getitem: "{on}[{0}]",
  setitem: "{on}[{0}] = {1}",
  delitem: "del {on}[{0}]",
  hash: "len({{on}, {0}})",
  ...operators({
    eq: "==",
    ne: "!=",
    lt: "<",
    le: "<=",
    gt: ">",
    ge: ">=",
    add: "+",
    sub: "-",
    mul: "*",
    truediv: "/",
    floordiv: "//",
    mod: "%",
    and: "&",
    or: "|",
    xor: "^",
  }),
};
/** The interpreter's business, or a way to make one, which `makerOf` covers. */
const NOT_CALLED =
  /^__(init|new|del|post_init|init_subclass|class_getitem|subclasshook|getattr|getattribute|setattr|delattr|get|set|set_name|delete|a?enter|a?exit|a?next|aiter|await|reduce|reduce_ex|[gs]etstate|getnewargs|missing|replace|deepcopy|annotate\w*)__$/;

const INVITES = /\b(subclass(es)? (\w+ ){0,2}(override|replace)|overrid(e|den) (this|it|me|in|by|to)\b)/i;

export interface ClassContext {
  key: string;
  found: SurveyedClass;
  walker: Walker;
  shapes: Shapes;
  /** Public attributes that the original's code sets on instances. */
  attributes: string[];
  state: ReadonlySet<string>;
}

/** The call that makes an instance. A class with abstract methods gets a subclass that fills them in. */
export function makerOf({ key, found, walker, shapes }: ClassContext, replies = '1, "a", None'): Action {
  const instance = walker.instances.get(found.name) ?? shapes.classes.usedAs.get(key);
  const hooks = found.abstract.map((name) => `${name}=world.callback("${name}", [${replies}])`).join(", ");
  const source = shapes.classes.source(key);
  return {
    id: key,
    label: found.name,
    template: `${hooks ? `world.subclass(${source}, ${hooks})` : source}({args})`,
    parameters: parametersOf(found.make, walker, shapes, instance),
    result: snakeCase(found.name),
    scopes: [scopeAt(found.make.line, walker), `${found.name}.__post_init__`],
  };
}

/** Subclasses that replace the methods which the docs invite them to. The class must go on calling those. */
export function overridingMakers(context: ClassContext, tree: Py): Action[] {
  const { key, found } = context;
  const node = tree.body?.find(({ type, name }) => type === "ClassDef" && name === found.name);
  const invitations = (docstringOf(node ?? tree) ?? "").split(/\.\s/).filter((sentence) => INVITES.test(sentence));
  const hooks = (node?.body ?? [])
    .filter(
      ({ type, decorator_list, name = "" }) =>
        type === "FunctionDef" && !decorator_list?.length && !name.startsWith("_"),
    )
    .filter((method) => INVITES.test(docstringOf(method) ?? "") || wordsIn(invitations.join()).has(method.name ?? ""))
    .flatMap(({ name }) => name ?? []);
  const overriding = { ...context, found: { ...found, abstract: [...new Set([...found.abstract, ...hooks])] } };
  return (hooks.length > 0 ? ['"a"', "1"] : []).map((reply) => ({
    ...makerOf(overriding, reply),
    id: `${key} with hooks giving ${reply}`,
  }));
}

/** All that a caller can do with the class and its instances. */
export function memberActions(context: ClassContext): Action[] {
  const { key, found, walker, shapes } = context;
  const instance = walker.instances.get(found.name);
  const names = new Set(found.members.map(({ name }) => name));
  const visible = found.members.filter(({ name }) => !isPrivate(name) && !NOT_CALLED.test(name));
  const twin = plainShape("other", shapes.classes.forms(key) ?? [], found);
  const actions = visible.flatMap((member) => actionsOfMember(member, context, twin));
  for (const name of context.attributes.filter((attribute) => !names.has(attribute))) {
    actions.push(
      { ...on(context, name, `{on}.${name}`), role: "look" },
      ...setting(context, name, instance?.parts.get(`.${name}`)),
    );
  }
  // A class gains or loses these by becoming a dataclass, with no method to show for it.
  if (!names.has("__eq__"))
    actions.push({ ...on(context, "equality", "{on} == {0}", [positional(twin)]), role: "look" });
  actions.push({ ...on(context, "hashing", "is_hashable({on})"), role: "look" });
  const protocols = {
    __enter__: "context",
    __aenter__: "context",
    __next__: "iterator",
    __anext__: "iterator",
    __await__: "awaitable",
  };
  for (const [method, protocol] of Object.entries(protocols)) {
    if (!names.has(method)) continue;
    const scopes = found.members
      .filter(({ name }) => /^__a?(enter|exit|next|await)__$/.test(name))
      .map(({ line }) => scopeAt(line, walker));
    actions.push(
      ...protocolActions(protocol, shapes).map((action) => ({ ...action, id: `${key} ${action.id}`, on: key, scopes })),
    );
  }
  return actions;
}

function actionsOfMember(member: Member, context: ClassContext, twin: Shape): Action[] {
  const { key, found, walker, shapes } = context;
  const { name, kind } = member;
  const scopes = [scopeAt(member.line, walker) || scopeOfProperty(name, context)];
  const special = /^__(\w+)__$/.exec(name)?.[1];
  if (kind === "class" || (special && kind !== "method") || (found.choices && kind === "value")) return [];
  if (kind === "property" || kind === "value") {
    const read: Action = { ...on(context, name, `{on}.${name}`), scopes, role: "look" };
    const isConstant = kind === "value" ? name === name.toUpperCase() || !member.value : !member.setter;
    const slot = walker.instances.get(found.name)?.parts.get(`.${name}`);
    if (isConstant) return [read];
    return [
      read,
      ...(member.setter
        ? [{ ...assignment(context, name, slot), scopes, role: undefined }]
        : setting(context, name, slot)),
    ];
  }
  const parameters = parametersOf(member, walker, shapes);
  if (kind === "static") {
    const template = `${shapes.classes.source(key)}.${name}({args})`;
    return shapes.classes.isReachable(key)
      ? [{ id: `${key}.${name}`, label: name, template, parameters, result: "result", scopes }]
      : [];
  }
  const template = (special && Object.hasOwn(OPERATIONS, special) && OPERATIONS[special]) || `{on}.${name}({args})`;
  const [first] = parameters;
  const isComparison = /^(eq|ne|lt|le|gt|ge|hash)$/.test(special ?? "");
  const operands =
    isComparison || (special && first?.shape.unknown && / \{0\}$/.test(template))
      ? [positional(withStrangers(twin, first))]
      : parameters;
  const action = { ...on(context, special ?? name, template, operands), id: `${key}.${name}`, scopes };
  if (/ = |^del /.test(template)) return [{ ...action, result: "" }];
  return [special && operands.length === 0 ? { ...action, role: "look" } : action];
}

function withStrangers(twin: Shape, declared: Parameter | undefined): Shape {
  const others = (declared?.shape.forms ?? [])
    .filter(({ kind }) => kind !== "stub")
    .map((form) => ({ ...form, weight: form.weight / 4 }));
  return {
    ...twin,
    forms: [...twin.forms, ...others, ...(declared ? [{ kind: "int" as const, weight: 0.1, doubtful: true }] : [])],
  };
}

/** An assignment to an attribute that holds a plain option. */
function setting(context: ClassContext, name: string, slot: Slot | undefined): Action[] {
  const action = assignment(context, name, slot);
  const isPlain = action.parameters[0]?.shape.forms.every(({ item, fields, types }) => !item && !fields && !types);
  return isPlain && !context.state.has(name) ? [action] : [];
}

function assignment(context: ClassContext, name: string, slot: Slot | undefined): Action {
  const hint = context.found.make.parameters?.find((parameter) => parameter.name === name)?.hint;
  const shape = context.shapes.of(slot, name, hint);
  return { ...on(context, `setting ${name}`, `{on}.${name} = {0}`, [positional(shape)]), result: "", role: "adjust" };
}

function on({ key }: ClassContext, label: string, template: string, parameters: Parameter[] = []): Action {
  return { id: `${key} ${label}`, label, template, parameters, result: "result", on: key };
}

function scopeOfProperty(name: string, { found, walker }: ClassContext): string {
  const scopes = new Set([...walker.functions.values()].map(({ scope }) => scope));
  return found.bases.map((base) => `${base.split(":")[1]}.${name}`).find((scope) => scopes.has(scope)) ?? "";
}

export function scopeAt(line: number | null | undefined, walker: Walker): string {
  return walker.functions.get(line ?? -1)?.scope ?? "";
}

function operators(symbols: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(symbols).map(([name, symbol]) => [name, `{on} ${symbol} {0}`]));
}
