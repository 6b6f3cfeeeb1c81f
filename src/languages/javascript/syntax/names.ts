import type { ScopeRules } from "../../syntax/scopes.ts";
import type { Node, ValueType } from "../../syntax/tree.ts";

/** What a module, a page or a test finds defined, beyond what this Node has. */
const AMBIENT = `this super arguments new.target import.meta require module exports __dirname __filename
  window document self navigator location history localStorage sessionStorage`;

const RESULTS: [ValueType, string][] = [
  ["bool", "Boolean isNaN isFinite"],
  ["float", "Number parseFloat parseInt"],
  ["str", "String encodeURIComponent decodeURIComponent encodeURI decodeURI"],
];

export const scopeRules: ScopeRules = {
  builtins: new Set([...Object.getOwnPropertyNames(globalThis), ...AMBIENT.split(/\s+/)]),
  resultTypes: new Map(RESULTS.flatMap(([type, names]) => names.split(" ").map((name) => [name, type] as const))),
  hidesClassNames: false,
  declaresNames: true,
  inspectsFrame,
};

function inspectsFrame(node: Node): boolean {
  return node.kind === "member" && /^(callee|caller|captureStackTrace|prepareStackTrace)$/.test(node.name);
}
