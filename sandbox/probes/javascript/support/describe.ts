/** Values as text that shows all a caller can see (types, key order, -0, a missing key) and nothing else. */

const LONGEST = 1500;
const DEEPEST = 24;
const BUFFER_POOL = 8192;
const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;

/** What counts as visible, for the module under test. */
export const view = {
  /** Members that are private by declaration, or that only one version has. */
  hidden: new Set<string>(),
  /** The classes that the module exports. Any other may be renamed, or become a plain object. */
  exported: new Set<unknown>(),
  places: [] as [path: string, name: string][],
};

export const doubles: WeakMap<object, string> = new WeakMap();

/** What a stand-in was called on, where that matters: another stand-in, or nothing although it is a method. */
export function receiverOf(receiver: unknown, name: string, isMethod: boolean): string {
  if (doubles.has(receiver as object)) return `${doubles.get(receiver as object)}.`;
  return isMethod && !(name in Object(receiver)) ? "unbound " : "";
}

/** `mutables` collects the parts that can be changed, each with the way to it. */
export function show(value: unknown, mutables?: [string, object][]): string {
  return tidy(text(value, "", [], mutables));
}

/** The objects that the glance under way has met. */
let met: Set<unknown> | undefined;

/** For private state, which may be any graph: each object is shown once, and nothing is thrown. */
export function glance(value: unknown): string {
  met = new Set();
  try {
    return show(value);
  } catch {
    return "<unreadable>";
  } finally {
    met = undefined;
  }
}

export function tidy(raw: string): string {
  let result = raw.includes("  at ") ? raw.replace(/(\n|\\n) +at .*?(?=\n|\\n|$)/g, "") : raw;
  if (result.includes("/")) for (const [path, name] of view.places) result = result.replaceAll(path, name);
  if (result.length <= LONGEST) return result;
  return `${result.slice(0, 200).toWellFormed()}<${result.length} characters, checksum ${checksumOf(result).toString(16)}>`;
}

/** `start` is the checksum of what came before. */
export function checksumOf(text: string, start: number = 0): number {
  let checksum = start;
  for (let index = 0; index < text.length; index++) checksum = (Math.imul(checksum, 31) + text.charCodeAt(index)) | 0;
  return checksum >>> 0;
}

/** Where a mutable part of `value` is the very same object as a part of `other`, or as another of its own. */
export function shared(value: unknown, other?: unknown): string {
  const [own, others]: [string, object][][] = [[], []];
  show(value, own);
  if (other !== undefined) show(other, others);
  const found: [string, string][] = [];
  for (const [path, part] of own ?? []) {
    const there = (other === undefined ? own : others)?.find(([, each]) => each === part)?.[0];
    const isCovered = found.some(([outer]) => path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`));
    if (there !== undefined && !isCovered && (other !== undefined || there !== path)) found.push([path, there]);
  }
  return found
    .slice(0, 8)
    .map(([path, there]) => `it${path} is ${other === undefined ? "it" : "other"}${there}`)
    .join("; ");
}

export function errorName(error: unknown): string {
  if (!(error instanceof Error)) return `a ${typeof error}`;
  let kind = error.constructor;
  while (!view.exported.has(kind) && (globalThis as Record<string, unknown>)[kind.name] !== kind && kind.name)
    kind = Object.getPrototypeOf(kind);
  return kind.name || "Error";
}

export function errorMessage(error: unknown): string {
  if (!(error instanceof Error)) return show(error);
  const extra = Object.keys(error).filter(
    (key) => key !== "name" && key !== "message" && key !== "stack" && key !== "cause" && isPublic(key),
  );
  const fields = [...(error.name === errorName(error) ? [] : ["name"]), ...extra.sort()];
  // A cause may be in the runtime's own wording, or lead back to the error.
  const { cause } = error;
  const caused = cause === undefined ? "" : ` [cause=${cause instanceof Error ? errorName(cause) : show(cause)}]`;
  return tidy(error.message + fields.map((key) => ` [${key}=${show(Reflect.get(error, key))}]`).join("") + caused);
}

export function isPublic(key: string): boolean {
  return !key.startsWith("_") && !view.hidden.has(key);
}

function text(value: unknown, path: string, inside: unknown[], mutables: [string, object][] | undefined): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "function" && (typeof value !== "object" || value === null))
    return Object.is(value, -0) ? "-0" : String(value);
  if (inside.includes(value) || met?.has(value)) return typeof value === "function" ? "<function>" : "<cycle>";
  if (inside.length > DEEPEST) return "<deep>";
  met?.add(value);
  // Views share their memory. Small Buffers all lie in one pool, which says nothing.
  if (ArrayBuffer.isView(value) && value.byteLength > 0 && value.buffer.byteLength !== BUFFER_POOL)
    mutables?.push([`${path}.buffer`, value.buffer]);
  const opaque = opaqueText(value);
  if (opaque) return opaque;
  if (typeof value === "object" && !Object.isFrozen(value)) mutables?.push([path, value]);
  const deeper = [...inside, value];
  const part = (item: unknown, step: string): string => text(item, mutables ? path + step : "", deeper, mutables);
  if (value instanceof Date) return `Date(${Number.isNaN(value.getTime()) ? "invalid" : value.toISOString()})`;
  if (Array.isArray(value)) {
    if (value.length > 100_000) return `<${value.length} items>`;
    let items = "";
    for (let index = 0; index < value.length; index++) {
      const item: unknown = value[index];
      const step = typeof item === "object" ? `[${index}]` : "";
      items += (index > 0 ? ", " : "") + (item !== undefined || index in value ? part(item, step) : "<empty>");
    }
    return `[${items}]`;
  }
  if (value instanceof Set) return `Set {${[...value].map((item) => part(item, ".values()")).join(", ")}}`;
  if (value instanceof Map) {
    return `Map {${[...value].map(([key, item]) => `${part(key, ".keys()")} => ${part(item, `.get(${text(key, "", deeper, undefined)})`)}`).join(", ")}}`;
  }
  const prototype = Object.getPrototypeOf(value);
  const members = Object.keys(value).map((key): [string, PropertyDescriptor] => [
    key,
    Object.getOwnPropertyDescriptor(value, key) ?? {},
  ]);
  const isData =
    typeof value === "object" &&
    (prototype === Object.prototype || prototype === null) &&
    !members.some(([, member]) => isMethod(member));
  // Whether a method is the object's own or its class's, and the order of its fields, are how it is built.
  const shown = isData
    ? members
    : members
        .filter(([key, member]) => isPublic(key) && !isMethod(member))
        .sort(([one], [other]) => (one < other ? -1 : 1));
  const name = view.exported.has(prototype?.constructor)
    ? `${prototype.constructor.name} `
    : isData && prototype === null
      ? "[no prototype] "
      : "";
  const listed = shown.map(([key, member]) => {
    if (PLAIN_KEY.test(key)) return `${key}: ${part(member.value, `.${key}`)}`;
    const quoted = JSON.stringify(key);
    return `${quoted}: ${part(member.value, `[${quoted}]`)}`;
  });
  if (typeof value === "function") return listed.length > 0 ? `<function> { ${listed.join(", ")} }` : "<function>";
  return listed.length > 0 ? `${name}{ ${listed.join(", ")} }` : `${name}{}`;
}

function isMethod({ value, get }: PropertyDescriptor): boolean {
  return get !== undefined || (typeof value === "function" && !doubles.has(value));
}

function opaqueText(value: object): string | undefined {
  if (doubles.has(value)) return `<${typeof value === "function" ? "function " : ""}${doubles.get(value)}>`;
  if (Array.isArray(value) || typeof value === "function") return undefined;
  if (value instanceof Promise) return "<promise>";
  if (value instanceof Error) return `${errorName(value)}(${JSON.stringify(errorMessage(value))})`;
  if (value instanceof RegExp || value instanceof URL || value instanceof URLSearchParams)
    return `${value.constructor.name}(${value})`;
  if (value instanceof ArrayBuffer || value instanceof DataView) {
    const bytes =
      value instanceof DataView
        ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
        : new Uint8Array(value);
    return `${value.constructor.name}(${bytes.join()})`;
  }
  if (ArrayBuffer.isView(value)) return `${value.constructor.name}(${(value as Uint8Array).join()})`;
  return isIterator(value) ? "<iterator>" : undefined;
}

export function isIterator(value: object): boolean {
  return (
    "next" in value &&
    (Symbol.iterator in value || Symbol.asyncIterator in value) &&
    !view.exported.has(value.constructor)
  );
}
