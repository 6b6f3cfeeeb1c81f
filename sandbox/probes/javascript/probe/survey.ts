import { doubles, isIterator, isPublic, view } from "../support/describe.ts";

const MOST_HANDLES = 6;
const LEFT_OUT = /^(constructor|prototype|length|name|arguments|caller|__esModule)$/;
const PROTOCOLS: symbol[] = [Symbol.iterator, Symbol.asyncIterator, Symbol.toPrimitive];
const ids = new Map<string, number | undefined>();

/** A name that callers can use. `id` is that of its function in the source, where it has one. */
export interface Member {
  name: string;
  kind: "function" | "class" | "getter" | "setter" | "value";
  id?: number;
  /** Of a class: on its instances, and on itself. */
  members?: Member[];
  statics?: Member[];
  /** Its instances are event emitters. */
  emits?: boolean;
  /** The exported classes that it is or extends. */
  bases?: string[];
}

/** What a loaded module offers. A module that is itself a function has the empty name. */
export function survey(loaded: unknown): Member[] {
  const named = Object.entries(Object(loaded)).filter(([name]) => name !== "__esModule");
  const all: [string, unknown][] = typeof loaded === "function" ? [["", loaded], ...named] : named;
  // The static methods of an exported class, or the methods of an exported instance.
  const unlisted = methodsOf(Object(loaded)).filter(({ name }) => !named.some(([other]) => other === name));
  const listed = all.map(([name, value]): Member => {
    if (typeof value !== "function")
      return { name, kind: "value", members: typeof value === "object" && value ? methodsOf(value) : [] };
    const members = value.prototype ? methodsOf(value.prototype) : [];
    const isClass =
      /^class\b/.test(String(value)) ||
      members.length > 0 ||
      (/^[A-Z]/.test(value.name) && /\bthis\./.test(String(value)));
    if (!isClass || /Generator/.test(value.constructor.name))
      return { name, kind: "function", id: idOf(value), members: name === "" ? [] : methodsOf(value) };
    const bases = all.flatMap(([other, base]) =>
      base === value || (typeof base === "function" && base.prototype && value.prototype instanceof base) ? other : [],
    );
    return {
      name,
      kind: "class",
      id: idOf(value),
      members,
      statics: name === "" ? [] : ownMembers(value),
      bases,
      emits: typeof value.prototype?.emit === "function" && !idOf(value.prototype.emit),
    };
  });
  return [...listed, ...unlisted.filter(({ name, kind }) => kind === "function" && !name.startsWith("["))];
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
  if (typeof result === "object" && result && Object.isFrozen(result)) found.push(["", "frozen"]);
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
  if (typeof value !== "object" || !value || doubles.has(value)) return undefined;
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
    .map(({ name, kind, id }) => ` ${kind}:${name}=${id}`)
    .join("");
}

/** Only those that the module itself defines. */
function methodsOf(value: object): Member[] {
  const members = new Map<string, Member>();
  for (
    let owner = value;
    owner && owner !== Object.prototype && owner !== Function.prototype && !Array.isArray(owner);
    owner = Object.getPrototypeOf(owner)
  ) {
    for (const member of ownMembers(owner))
      if (member.id && !members.has(`${member.kind} ${member.name}`))
        members.set(`${member.kind} ${member.name}`, member);
  }
  return [...members.values()];
}

function ownMembers(owner: object): Member[] {
  const descriptors: Record<string | symbol, PropertyDescriptor> = Object.getOwnPropertyDescriptors(owner);
  const names = Object.keys(descriptors).filter(
    (name) =>
      isPublic(name) &&
      /^[\p{ID_Start}$][\p{ID_Continue}$]*$/u.test(name) &&
      (name === "length" || name === "name" ? typeof owner !== "function" : !LEFT_OUT.test(name)),
  );
  return [...names, ...PROTOCOLS.filter((symbol) => symbol in descriptors)].flatMap((key): Member[] => {
    const { value, get, set } = descriptors[key] ?? {};
    const name = typeof key === "string" ? key : `[${key.description}]`;
    const kind = get ? "getter" : typeof value === "function" ? "function" : "value";
    return [{ name, kind, id: idOf(get ?? value) }, ...(set ? [{ name, kind: "setter" as const, id: idOf(set) }] : [])];
  });
}

/** Instrumenting leaves a numbered comment in each function and class. Those that it holds start later, so have higher numbers. */
function idOf(value: unknown): number | undefined {
  if (typeof value !== "function") return undefined;
  const source = Function.prototype.toString.call(value);
  if (!ids.has(source)) {
    const found = [...source.matchAll(/\/\*xiyou:(\d+)\*\//g)].map(([, id]) => Number(id));
    ids.set(source, found.length > 0 ? Math.min(...found) : undefined);
  }
  return ids.get(source);
}
