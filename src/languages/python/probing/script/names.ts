import { snakeCase } from "../../../probing/names.ts";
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
