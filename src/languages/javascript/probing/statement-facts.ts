import { bare, child, childrenOf, type Es, isClass, isFunction, keyOf, list, TYPE_FIELDS } from "./estree.ts";
import { rootOf } from "./top-level.ts";

const LAYOUT: ReadonlySet<string> = new Set([
  "start",
  "end",
  "raw",
  "range",
  "accessibility",
  "readonly",
  "definite",
  "shorthand",
  ...TYPE_FIELDS,
]);

/** The statement's own parts, without the statements and the functions inside it. */
export function signatureOf(node: Es): string {
  return JSON.stringify(node, (field, value: unknown) => {
    if (typeof value === "bigint") return String(value);
    if (LAYOUT.has(field) || (field === "optional" && !value)) return undefined;
    return value !== node && typeof value === "object" && isNested(value) ? "nested" : bare(value as Es);
  });
}

export function readBy(node: Es): string[] {
  const found = [node];
  for (const part of found) for (const [, inner] of childrenOf(part)) if (!isNested(inner)) found.push(inner);
  return [...new Set(found.flatMap(({ type, name }) => (/Identifier$/.test(type) && name ? name : [])))];
}

export function targetOf(node: Es): string | undefined {
  const pathOf = (part: Es | undefined): string =>
    part?.type === "MemberExpression" ? `${pathOf(child(part, "object"))}.${keyOf(part) ?? ""}` : (part?.name ?? "");
  const effect = child(node, "expression");
  if (effect?.type === "CallExpression") return `${pathOf(child(effect, "callee"))}()`;
  const assigned = effect?.type === "AssignmentExpression" ? child(effect, "left") : undefined;
  return pathOf(assigned ?? child(list(node, "declarations")[0], "id")) || undefined;
}

export function boundBy(node: Es): string[] {
  const declared = child(node, "declaration") ?? node;
  const variables = list(declared, "declarations").filter((declarator) => !isFunction(child(declarator, "init")));
  const fields = list(child(declared, "body"), "body").filter(({ type }) => type === "PropertyDefinition");
  const effect = child(node, "expression");
  const target = isFunction(child(effect, "right"))
    ? undefined
    : (child(effect, "left") ?? child(effect, "callee", "object"));
  // `limits.most = 5` and `rules.push(rule)` change what a name stands for as much as a declaration does.
  const filled = [effect?.left ? (keyOf(target) ?? rootOf(target)) : target?.name].filter((name) => name !== undefined);
  return [
    ...filled.filter((name) => !/^(exports|prototype|Object|console)$/.test(name)),
    ...variables.flatMap((declarator) => readBy(child(declarator, "id") as Es)),
    ...(node.type === "ImportDeclaration"
      ? list(node, "specifiers").flatMap((specifier) => child(specifier, "local")?.name ?? [])
      : []),
    ...(isClass(declared) ? fields.flatMap((field) => keyOf(field) ?? []) : []),
    ...(declared.type === "TSEnumDeclaration" ? [child(declared, "id")?.name ?? ""] : []),
  ];
}

function isNested(value: unknown): boolean {
  const { type = "" } = (value ?? {}) as Partial<Es>;
  return /Statement$/.test(type) || type === "SwitchCase" || isFunction(value as Es);
}
