import { asCode } from "../../../probing/forms.ts";
import type { Literal, Value } from "../../../probing/inputs.ts";
import { literalValue } from "../../../probing/usage/literals.ts";
import { childrenOf, descendants, isFunction, isMainGuard, type Py, textOf } from "../../../probing/usage/tree.ts";
import { pitfallsOf } from "./pitfalls.ts";

const LONGEST_LITERAL = 60;
const COMMON_ERRORS: string[] = ["ValueError", "OSError", "KeyError", "RuntimeError"];
const BUILTIN_ERRORS =
  /^(Value|Type|Key|Index|Lookup|OS|IO|Runtime|Timeout|Connection|Permission|FileNotFound|Attribute|Arithmetic|ZeroDivision|NotImplemented|EOF)Error$|^(KeyboardInterrupt|StopIteration)$/;

/** The numbers and short texts in the code. Those in messages are left out: no input is compared with them. */
export function literalsOf(node: Py, scope = "", owner = ""): Literal[] {
  if (
    node.type === "Raise" ||
    (node.type === "Expr" && node.value?.type === "Constant") ||
    node.targets?.[0]?.id === "__all__"
  )
    return [];
  const atom = literalValue(node)?.atom;
  if (typeof atom === "number" || (typeof atom === "string" && atom.length <= LONGEST_LITERAL))
    return [{ value: atom, scope }];
  const inner = scope || (isFunction(node) ? owner + node.name : "");
  const { annotation: _, ...rest } = node;
  const found = childrenOf(rest).flatMap((child) =>
    literalsOf(child, inner, node.type === "ClassDef" ? `${owner}${node.name}.` : owner),
  );
  if (inner !== scope || (node.type === "Assign" && !scope)) found.push(...pitfallsOf(node, inner));
  const folded = node.type === "BinOp" ? fold(node) : undefined;
  return folded === undefined ? found : [...found, { value: folded, scope }];
}

/** `60 * 60` is the constant that inputs are compared with, not 60. */
function fold(node: Py | undefined): number | undefined {
  const atom = literalValue(node)?.atom;
  if (typeof atom === "number" || node?.type !== "BinOp") return typeof atom === "number" ? atom : undefined;
  const [left = Number.NaN, right = Number.NaN] = [fold(node.left), fold(node.right)];
  const results: Record<string, number> = {
    Mult: left * right,
    Pow: left ** right,
    Add: left + right,
    Sub: left - right,
    LShift: left * 2 ** right,
  };
  const result = results[node.op ?? ""];
  return result !== undefined && Math.abs(result) < 2 ** 53 ? result : undefined;
}

/** Quoted text and indented blocks in docstrings and comments, which often show an input. */
export function samplesOf(tree: Py, text: string): string[] {
  const nodes = descendants(tree);
  const docs = nodes.flatMap((node) => (node.type === "Expr" ? (textOf(node.value) ?? []) : []));
  const prose = [...docs, ...(text.match(/(?<=(^|\s)#).*$/gm) ?? [])].join("\n");
  const quoted = [...prose.matchAll(/(?<![\w])(?:"([^"\n]{1,80})"|'([^'\n]{1,80})'|`([^`\n]{1,80})`)(?!\w)/g)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? "",
  );
  const blocks = docs
    .flatMap((doc) => doc.match(/(?<=:\n\n?)(?:[ \t]+\S.*\n?){1,12}/g) ?? [])
    .map((block) => block.replace(/^[ \t]+/gm, ""));
  const long = nodes.flatMap((node) =>
    node.type === "Assign" && /^(str|bytes)$/.test(node.value?.kind ?? "") ? String(node.value?.literal) : [],
  );
  return [
    ...new Set([
      ...quoted,
      ...blocks,
      ...long.filter((literal) => literal.length > LONGEST_LITERAL && literal.length < 1000),
    ]),
  ];
}

/** The errors worth raising from a callback: first those that the code catches. */
export function errorsOf(trees: Py[], own: string[]): string[] {
  const mentioned = trees
    .flatMap((tree) => descendants(tree, ({ type }) => type !== "Raise"))
    .flatMap(({ id }) => id ?? []);
  const caught = [...new Set(mentioned)];
  const ownCaught = own.filter(
    (source) => caught.includes(source.replace("{module}.", "")) || caught.some((name) => source.includes(`"${name}"`)),
  );
  const nodes = trees.flatMap((tree) => descendants(tree));
  // What `except Exception` lets through, but `finally` and a bare `except` do not.
  const cleansUp =
    caught.includes("BaseException") ||
    nodes.some((node) => node.finalbody?.length || (node.type === "ExceptHandler" && !node.catches));
  const interruption = nodes.some(({ type }) => type === "Await") ? "asyncio.CancelledError" : "KeyboardInterrupt";
  const isMentioned = nodes.some(({ attr, id }) => (attr ?? id) === "CancelledError");
  return [
    ...new Set([
      ...caught.filter((name) => BUILTIN_ERRORS.test(name)),
      ...ownCaught,
      ...(cleansUp || isMentioned ? [interruption] : []),
      ...COMMON_ERRORS,
    ]),
  ];
}

export function oddNumbersOf(text: string): Value[] {
  const sources = [
    ...(/\b(is)?nan\b|isfinite/i.test(text) ? ['float("nan")'] : []),
    ...(/\b(is)?inf(inity|inite)?\b|isfinite/i.test(text) ? ['float("inf")', 'float("-inf")'] : []),
    ...(/copysign|-0\.0\b/.test(text) ? ["-0.0"] : []),
  ];
  return sources.map(asCode);
}

/** Names that the module has only by accident: imports, loop variables, and what running it as a script binds. */
export function incidentalNames(tree: Py): Set<string> {
  const top = descendants(tree, (node) => !isFunction(node) && node.type !== "ClassDef" && !isMainGuard(node));
  const imported = top
    .flatMap((node) => node.names ?? [])
    .map(({ name = "", asname }) => asname ?? name.replace(/\..*/, ""));
  const loops = top.filter((node) => /^(For|While|With)$/.test(node.type));
  const leaked = loops
    .flatMap((loop) => descendants(loop))
    .flatMap((node) => (node.ctx === "Store" && node.id && node.id !== node.id.toUpperCase() ? node.id : []));
  const assigned = new Set((tree.body ?? []).flatMap((node) => node.targets ?? node.target ?? []).map(({ id }) => id));
  const loopTargets = new Set(loops.map((loop) => loop.target?.id));
  return new Set([...imported, ...leaked.filter((name) => !assigned.has(name) || loopTargets.has(name))]);
}
