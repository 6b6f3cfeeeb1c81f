import { show } from "./describe.ts";
import { record } from "./journal.ts";

const CLASSES = [Object, Array, String, Number, Function, Date, RegExp, Promise, Map, Set, Error];
const SHARED: [name: string, owner: object][] = [
  ["globalThis", globalThis],
  ["Math", Math],
  ["JSON", JSON],
  ...CLASSES.flatMap((kind): [string, object][] => [
    [kind.name, kind],
    [`${kind.name}.prototype`, kind.prototype],
  ]),
];
/** One of these that is not just called, or has a method called. Code without one can only add enumerable members. */
const HOLDS_ONE = new RegExp(
  `(?<!instanceof |extends )\\b(global|${SHARED.map(([name]) => name).join("|")})\\b(?!(\\.\\w+)*\\(|\\.[A-Z_]+\\b)`,
);
const REACHED_UNNAMED: object[] = [globalThis, Object.prototype, Array.prototype, String.prototype, Function.prototype];
/** Code under test may replace these too. */
const { getOwnPropertyNames, getOwnPropertyDescriptor, is, keys: enumerableKeys } = Object;

function countEnumerable(): number {
  let count = 0;
  for (const owner of REACHED_UNNAMED) count += enumerableKeys(owner).length;
  return count;
}

/** Node loads most of its web classes when they are first looked at, even through a descriptor. */
function isLazy(owner: object, key: string): boolean {
  return owner === globalThis && /^[A-Z]/.test(key) && !SHARED.some(([name]) => name === key);
}

interface Watched {
  name: string;
  owner: Record<string, unknown>;
  descriptors: Map<string, PropertyDescriptor>;
  /** Of the data properties alone: a getter may load something, or be a trap. */
  keys: string[];
  values: unknown[];
}

/** The global object and the built-in classes, which outlive a module: what code does to them is noted, and undone. */
export class Globals {
  private watched: Watched[] = [];
  private noted = new Map<string, string>();
  private enumerable = 0;

  /** `hasCode` says whether any code that was loaded matches a pattern. */
  constructor(private readonly hasCode: (pattern: RegExp) => boolean) {}

  /** Takes things as they are now for the way they should be. */
  accept(): void {
    this.enumerable = countEnumerable();
    this.watched = SHARED.map(([name, owner]) => {
      const descriptors = new Map<string, PropertyDescriptor>(
        getOwnPropertyNames(owner).map((key) => [
          key,
          isLazy(owner, key) ? {} : (getOwnPropertyDescriptor(owner, key) ?? {}),
        ]),
      );
      const data = [...descriptors].filter(([, descriptor]) => descriptor.writable);
      const [keys, values] = [data.map(([key]) => key), data.map(([, { value }]) => value)];
      return { name, owner: owner as Watched["owner"], descriptors, keys, values };
    });
  }

  /** Records what has changed since this was last called. */
  note(): void {
    const now = new Map<string, string>();
    for (const [{ name, owner }, key] of this.changes()) {
      const found = getOwnPropertyDescriptor(owner, key);
      now.set(
        `${name}.${key}`,
        found ? `${show(found.value)}${found.enumerable ? "" : ", not enumerable"}` : "removed",
      );
    }
    for (const path of [...new Set([...now.keys(), ...this.noted.keys()])].sort())
      if (now.get(path) !== this.noted.get(path)) record("globals", `${path}: ${now.get(path) ?? "as it was"}`);
    this.noted = now;
  }

  restore(): void {
    for (const [{ owner, descriptors }, key] of this.changes()) {
      const descriptor = descriptors.get(key);
      if (descriptor) Reflect.defineProperty(owner, key, descriptor);
      else Reflect.deleteProperty(owner, key);
    }
    this.noted = new Map();
  }

  private changes(): [Watched, string][] {
    const found: [Watched, string][] = [];
    // Looking at every member takes longer than most calls do.
    if (countEnumerable() === this.enumerable && !this.hasCode(HOLDS_ONE)) return found;
    for (const watched of this.watched) {
      const { owner, descriptors, keys, values } = watched;
      for (let index = 0; index < keys.length; index++)
        if (!is(owner[keys[index] as string], values[index])) found.push([watched, keys[index] as string]);
      const names = getOwnPropertyNames(owner);
      if (names.length === descriptors.size) continue;
      for (const key of names) if (!descriptors.has(key)) found.push([watched, key]);
    }
    return found;
  }
}
