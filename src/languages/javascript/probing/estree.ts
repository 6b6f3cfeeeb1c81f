import { parseWithOxc } from "../oxc.ts";

/** A node of an ESTree, with TypeScript's additions. Its fields vary by `type`, and are read through the helpers below. */
export interface Es {
  type: string;
  start: number;
  end: number;
  name?: string;
  operator?: string;
  kind?: string;
  value?: unknown;
  computed?: boolean;
  optional?: boolean;
  static?: boolean;
  accessibility?: string;
  regex?: { pattern: string; flags: string };
  [field: string]: unknown;
}

export interface Parsed {
  text: string;
  program: Es;
  comments: { value: string; start: number; end: number }[];
  error?: { file: string; line: number; cause: string };
}

const FUNCTIONS: ReadonlySet<string> = new Set([
  "FunctionDeclaration",
  "FunctionExpression",
  "ArrowFunctionExpression",
]);
export const COMPARISONS: RegExp = /^([<>]=?|[!=]==?)$/;
const WRAPPERS = /^(TSAsExpression|TSNonNullExpression|TSSatisfiesExpression|TSTypeAssertion|ChainExpression)$/;
/** Fields that hold types, which never run. */
export const TYPE_FIELDS: ReadonlySet<string> = new Set([
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeArguments",
  "implements",
]);

export function parse(file: string, text: string): Parsed {
  const { program, comments, errors } = parseWithOxc(file, text, false);
  const [error] = errors;
  const line = text.slice(0, error?.labels[0]?.start).split("\n").length;
  return {
    text,
    program: program as unknown as Es,
    comments,
    ...(error && { error: { file, line, cause: error.message } }),
  };
}

export function isSameTree(file: string, before: string, after: string): boolean {
  const [old, fresh] = [parse(file, before), parse(file, after)];
  // A template's raw text is behaviour, and a comment may tell the compiler how to read JSX.
  const plain = ({ program, comments }: Parsed): string =>
    JSON.stringify([program, comments.filter(({ value }) => value.includes("@jsx"))], function (this: Es, key, value) {
      const isSpelling =
        key === "raw" ? this.type === "Literal" && typeof this.value === "string" : /^(start|end)$/.test(key);
      return isSpelling ? undefined : typeof value === "bigint" ? String(value) : value;
    });
  return !old.error && !fresh.error && plain(old) === plain(fresh);
}

export function child(node: Es | undefined, ...path: string[]): Es | undefined {
  return path.reduce<Es | undefined>((found, field) => (found?.[field] ?? undefined) as Es | undefined, node);
}

export function list(node: Es | undefined, field: string): Es[] {
  const found = node?.[field];
  return Array.isArray(found) ? found.filter(Boolean) : [];
}

/** With the field that each stands in. Types are left out. */
export function childrenOf(node: Es): [field: string, node: Es][] {
  const found: [string, Es][] = [];
  for (const field in node) {
    const value = node[field];
    if (typeof value !== "object" || !value || TYPE_FIELDS.has(field)) continue;
    for (const item of Array.isArray(value) ? value : [value])
      if (typeof item?.type === "string") found.push([field, item]);
  }
  return found.sort((one, other) => one[1].start - other[1].start);
}

export function descendants(root: Es): Es[] {
  const found = [root];
  for (const node of found) for (const [, inner] of childrenOf(node)) found.push(inner);
  return found;
}

export function isFunction(node: Es | undefined): boolean {
  return FUNCTIONS.has(node?.type ?? "") && Boolean(node?.body);
}

export function isClass(node: Es | undefined): boolean {
  return node?.type === "ClassDeclaration" || node?.type === "ClassExpression";
}

/** Without casts and the like. */
export function bare(node: Es | undefined): Es | undefined {
  return node && WRAPPERS.test(node.type) ? bare(child(node, "expression")) : node;
}

/** The name of a property or a member, where that is written out. */
export function keyOf(node: Es | undefined): string | undefined {
  const key = child(node, "key") ?? child(node, "property");
  return key?.type === "Literal"
    ? typeof key.value === "string" || node?.key
      ? String(key.value)
      : undefined
    : node?.computed
      ? undefined
      : key?.name;
}

/** `a.b.c` for that expression, and undefined for one that is not a chain of names. */
export function dotted(wrapped: Es | undefined): string | undefined {
  const node = bare(wrapped);
  if (node?.type === "Identifier" || node?.type === "ThisExpression") return node.name ?? "this";
  const owner = node?.type === "MemberExpression" ? dotted(child(node, "object")) : undefined;
  return owner && keyOf(node) && `${owner}.${keyOf(node)}`;
}

/** Functions and classes are known by where they start, plus one, so that none has 0. */
export function idOf(node: Es): number {
  return node.start + 1;
}
