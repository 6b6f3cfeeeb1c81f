import { IMPORTS } from "./values.ts";

const RESERVED: ReadonlySet<string> = new Set([
  ...`False None True and as assert async await break class continue def del elif else except finally for from global if import in
    is lambda nonlocal not or pass raise return try while with yield self world scene describe shared interface is_hashable raises
    caught Fails len str repr list set dict bool int float bytes bytearray frozenset iter next reversed sorted open range complex
    format type abs os sys unittest print max min`.split(/\s+/),
  ...Object.keys(IMPORTS),
]);

/** A name close to `wish` that is valid, and hides nothing that a scenario needs. */
export function variableName(wish: string): string {
  const name = snakeCase(wish).replace(/^(?=\d|$)/, "value_");
  return RESERVED.has(name) ? `${name}_` : name;
}

export function snakeCase(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^\p{L}\d]+/gu, "_")
    .replace(/^_+|_+$/g, "")
    .toLowerCase();
}

/** `wish`, or `wish_2` and so on if that is taken. */
export function claim(taken: Set<string>, wish: string): string {
  let name = wish;
  for (let count = 2; taken.has(name); count++) name = `${wish}_${count}`;
  taken.add(name);
  return name;
}
