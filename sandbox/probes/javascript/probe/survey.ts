import { doubles, isIterator, isPublic, view } from "../support/describe.ts";

const MOST_HANDLES = 6;
const LEFT_OUT = /^(constructor|prototype|length|name|arguments|caller|__esModule)$/;

/** A name that callers can use. `id` is that of its function in the source, where it has one. */
export interface Member {
  name: string;
  kind: "function" | "class" | "getter" | "value";
  id?: number;
  /** Of a class: on its instances, and on itself. */
  members?: Member[];
  statics?: Member[];
  /** The exported classes that it is or extends. */
  bases?: string[];
}

/** What a loaded module offers. A module that is itself a function has the empty name. */
export function survey(loaded: unknown): Member[] {
  const named = Object.entries(Object(loaded)).filter(([name]) => name !== "__esModule");
  const all: [string, unknown][] = typeof loaded === "function" ? [["", loaded], ...named] : named;
  return all.map(([name, value]) => {
    if (typeof value !== "function")
      return { name, kind: "value", members: typeof value === "object" && value ? methodsOf(value) : [] };
    const members = value.prototype ? methodsOf(value.prototype) : [];
    const isClass =
      /^class\b/.test(String(value)) ||
      members.length > 0 ||
      (/^[A-Z]/.test(value.name) && /\bthis\./.test(String(value)));
    if (!isClass || /Generator/.test(value.constructor.name)) return { name, kind: "function", id: idOf(value) };
    const bases = all.flatMap(([other, base]) =>
      base === value || (typeof base === "function" && base.prototype && value.prototype instanceof base) ? other : [],
    );
    return { name, kind: "class", id: idOf(value), members, statics: name === "" ? [] : ownMembers(value), bases };
  });
}

/** What a caller could go on to use in a result, each with the way to it and its type. */
export function handles(result: unknown, mutables: [string, object][], loaded: unknown): [string, string][] {
  const found: [string, string][] = [];
  const note = (path: string, value: unknown): void => {
    const type =
      typeOf(value, loaded) ??
      (path === "" && (Array.isArray(value) || value instanceof Map || value instanceof Set) ? "container" : undefined);
    if (type && found.length < MOST_HANDLES) found.push([path, type]);
  };
  note("", result);
  for (const [path, part] of mutables.slice(0, 20)) {
    if (path !== "" && !path.includes("()")) note(path, part);
    if (Array.isArray(part))
      for (const [index, item] of part.slice(0, 4).entries())
        if (typeof item === "function") note(`${path}[${index}]`, item);
  }
  return found;
}

function typeOf(value: unknown, loaded: unknown): string | undefined {
  if (typeof value === "function")
    return doubles.has(value) ? undefined : `function:${idOf(value) ?? 0}${listed(ownMembers(value))}`;
  if (typeof value !== "object" || !value) return undefined;
  if (value instanceof Promise) return "awaitable";
  if (isIterator(value)) return "iterator";
  if (view.exported.has(value.constructor)) {
    return `class:${value.constructor === loaded ? "" : Object.keys(Object(loaded)).find((name) => Object(loaded)[name] === value.constructor)}`;
  }
  const methods = methodsOf(value);
  return methods.length > 0 ? `object:${listed(methods)}` : undefined;
}

function listed(members: Member[]): string {
  return members
    .filter(({ id }) => id)
    .map(({ name, kind, id }) => ` ${kind === "getter" ? "get:" : ""}${name}=${id}`)
    .join("");
}

/** Only those that the module itself defines. */
function methodsOf(value: object): Member[] {
  const members = new Map<string, Member>();
  for (
    let owner = value;
    owner && owner !== Object.prototype && !Array.isArray(owner);
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const member of ownMembers(owner))
      if (member.id && !members.has(member.name)) members.set(member.name, member);
  }
  return [...members.values()];
}

function ownMembers(owner: object): Member[] {
  return Object.entries(Object.getOwnPropertyDescriptors(owner))
    .filter(
      ([name]) =>
        isPublic(name) &&
        /^[A-Za-z$][\w$]*$/.test(name) &&
        (name === "length" || name === "name" ? typeof owner !== "function" : !LEFT_OUT.test(name)),
    )
    .map(([name, { value, get }]) => ({
      name,
      kind: get ? "getter" : typeof value === "function" ? "function" : "value",
      id: idOf(get ?? value),
    }));
}

/** Instrumenting leaves a numbered comment at the start of each function and class. */
function idOf(value: unknown): number | undefined {
  const id =
    typeof value === "function" ? /\/\*xiyou:(\d+)\*\//.exec(Function.prototype.toString.call(value))?.[1] : undefined;
  return id === undefined ? undefined : Number(id);
}
