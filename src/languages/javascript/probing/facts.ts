import { asCode } from "../../probing/forms.ts";
import type { Literal, Value } from "../../probing/inputs.ts";
import {
  child,
  childrenOf,
  descendants,
  dotted,
  type Es,
  isClass,
  isFunction,
  keyOf,
  list,
  type Parsed,
} from "./estree.ts";
import { patternOf } from "./patterns.ts";

const LONGEST_LITERAL = 60;
/** For something that the code names, the inputs on which it parts from its look-alikes. */
const PITFALLS: [RegExp, (string | number)[]][] = [
  [/\bMap\b|Object\.(keys|entries|values|fromEntries)|for \(\w+ \w+ in /, ["10", "2"]],
  [/hasOwn|create\(null\)|new Map\b/, ["constructor"]],
  [/\.(sort|toSorted)\(|localeCompare/, ["B", "é", 10, 9]],
  [/\.replace(All)?\(/, ["$&"]],
  [/\[\.\.\.\w+\]|Array\.from|codePointAt|\.split\((""|'')\)/, ["😀"]],
  [/toFixed|Math\.round/, [1.005, 2.5, -0.5]],
  [/parseInt|parseFloat|Number\(/, ["12px", "1e3", "0x1f", " "]],
];

/** The numbers and short texts in the code. Those in errors and imports are left out: no input is compared with them. */
export function literalsOf({ program, text }: Parsed): Literal[] {
  const values: (string | number)[] = PITFALLS.flatMap(([pattern, inputs]) => (pattern.test(text) ? inputs : []));
  const visit = (node: Es): void => {
    if (
      /^(ThrowStatement|ImportDeclaration)$/.test(node.type) ||
      node.directive ||
      dotted(child(node, "callee")) === "require"
    )
      return;
    const value =
      node.type === "TemplateElement"
        ? (node.value as { cooked?: string }).cooked
        : node.type === "Property"
          ? keyOf(node)
          : (node.value ?? product(node));
    if (
      (typeof value === "number" && Math.abs(value) < 2 ** 53) ||
      (typeof value === "string" && value.length <= LONGEST_LITERAL)
    )
      values.push(value);
    for (const [, inner] of childrenOf(node)) visit(inner);
  };
  visit(program);
  return values.map((value) => ({ value, scope: "" }));
}

/** `60 * 60` is the constant that inputs are compared with, not 60. */
function product(node: Es | undefined): number | undefined {
  if (typeof node?.value === "number") return node.value;
  const [left, right] = node?.operator === "*" ? [product(child(node, "left")), product(child(node, "right"))] : [];
  return left === undefined || right === undefined ? undefined : left * right;
}

export function patternsOf({ program }: Parsed): string[] {
  return descendants(program).flatMap(({ regex }) => (regex ? `pattern:${JSON.stringify(patternOf(regex))}` : []));
}

export function oddNumbersOf(text: string): Value[] {
  const sources = [
    ...(/NaN|isFinite|parseFloat/.test(text) ? ["NaN"] : []),
    ...(/Infinity|isFinite/.test(text) ? ["Infinity"] : []),
    ...(/Object\.is\b/.test(text) ? ["-0"] : []),
  ];
  return sources.map(asCode);
}

/** Whether one version searches with `indexOf`, which never finds NaN, where the other uses what does. */
export function searchesDifferently([before, after]: Parsed[]): boolean {
  const growth = (pattern: RegExp): number =>
    (after?.text.match(pattern)?.length ?? 0) - (before?.text.match(pattern)?.length ?? 0);
  return after !== undefined && growth(/\.(lastI|i)ndexOf\(/g) * growth(/\.includes\(|new (Set|Map)\b/g) < 0;
}

/** Whether the versions look things up by different means, each of which has its own idea of what is equal. */
export function looksUpDifferently(versions: Parsed[]): boolean {
  return [/\.(lastI|i)ndexOf\(/g, /\.includes\(/g, /new (Set|Map)\b/g].some(
    (means) => new Set(versions.map(({ text }) => text.match(means)?.length)).size > 1,
  );
}

/** Whether one version has more `for...in` loops than the other that never ask which keys are the object's own. */
export function inheritsDifferently(versions: Parsed[]): boolean {
  const [before, after = before] = versions.map(
    ({ program, text }) =>
      descendants(program).filter(
        ({ type, start, end }) => type === "ForInStatement" && !/\b(has|own)|Own/.test(text.slice(start, end)),
      ).length,
  );
  return before !== after;
}

/** As in `wrapper.calls = 0`. */
function membersOfFunctions(nodes: Es[]): string[] {
  const functions = new Set(
    nodes.flatMap((node) => (isFunction(child(node, "init") ?? node) ? (child(node, "id")?.name ?? []) : [])),
  );
  return nodes.flatMap((node) => {
    const target = node.type === "AssignmentExpression" ? child(node, "left") : undefined;
    return functions.has(child(target, "object")?.name ?? "") ? (keyOf(target) ?? []) : [];
  });
}

/** Members of instances that are no behaviour: those declared private, and those that only the candidate has. */
export function hiddenMembers(original: Parsed, candidate: Parsed | undefined): string[] {
  const [before = [], after = []] = [original, candidate].map((version) =>
    version ? descendants(version.program) : [],
  );
  const nameOf = (node: Es): string[] =>
    [keyOf(node) ?? (child(node, "parameter", "left") ?? child(node, "parameter"))?.name ?? []].flat();
  const isPrivate = ({ accessibility }: Es): boolean => accessibility === "private" || accessibility === "protected";
  const fieldsOf = (nodes: Es[]): string[] =>
    [
      ...nodes.filter(
        (node) => node.type === "MemberExpression" && /^this$|\.prototype$/.test(dotted(child(node, "object")) ?? ""),
      ),
      ...nodes.filter(isClass).flatMap((node) => list(child(node, "body"), "body")),
      ...nodes.filter(({ type }) => type === "TSParameterProperty"),
    ].flatMap(nameOf);
  const known = new Set([
    ...fieldsOf(before),
    ...before.flatMap((node) => (node.type === "Property" ? nameOf(node) : [])),
    // Older code builds objects under other names than `this`, or through `defineProperty`.
    ...before.flatMap((node) => (node.type === "AssignmentExpression" ? (keyOf(child(node, "left")) ?? []) : [])),
    ...before.flatMap((node) =>
      keyOf(child(node, "callee")) === "defineProperty" ? String(list(node, "arguments")[1]?.value) : [],
    ),
  ]);
  const added = [...fieldsOf(after), ...membersOfFunctions(after)].filter((name) => !known.has(name));
  return [...new Set([...before.filter(isPrivate).flatMap(nameOf), ...added])].filter((name) => !name.startsWith("_"));
}
