import type { Outline, Point, Statement } from "../../probing/specimen.ts";
import { lineFinder } from "../../syntax/lines.ts";
import {
  bare,
  child,
  childrenOf,
  dotted,
  type Es,
  idOf,
  isClass,
  isFunction,
  keyOf,
  list,
  type Parsed,
  TYPE_FIELDS,
} from "./estree.ts";

const LOOPS = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;
const COMPARISONS = /^([<>]=?|[!=]==?)$/;
const NEVER_RUNS = /^(TS(Interface|TypeAlias)Declaration|TSDeclareFunction|EmptyStatement)$/;
const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;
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
const COMPARISON_POINTS: Point["kind"][] = ["hint", "hint", "edge", "edge", "edge", "hint", "hint"];

interface Place {
  scope: string;
  /** What a function that starts here would be called. */
  name: string;
  branch: string;
  depth: number;
  dead: boolean;
  statement: number;
}

export interface Instrumented {
  /** With a call at each statement and branch that notes that it was reached. Lines stay where they were. */
  text: string;
  outline: Outline;
  /** By the id of each function, the name of the outermost one around it. */
  scopes: Map<number, string>;
}

export function instrument({ text, program }: Parsed): Instrumented {
  const [statements, points]: [Statement[], Point[]] = [[], []];
  const insertions: [offset: number, text: string][] = [];
  const scopes = new Map<number, string>();
  const lineOf = lineFinder(text);

  const point = (kinds: Point["kind"][], node: Es, { statement }: Place): number =>
    points.push(...kinds.map((kind) => ({ kind, line: lineOf(node.start), statement }))) - kinds.length;
  const wrap = (node: Es, before: string, after: string, inside: () => void): void => {
    insertions.push([node.start, before]);
    inside();
    insertions.push([node.end, after]);
  };
  const begin = (node: Es, place: Place): Place => {
    const signature = `${place.branch} ${signatureOf(node)}`;
    const names = place.scope ? [] : boundBy(node);
    const skeleton = signature.replace(/"(operator|value)":("(?:[^"\\]|\\.)*"|[^,{}]*)(?=[,}])/g, "");
    const { scope, depth, dead } = place;
    statements.push({
      line: lineOf(node.start),
      scope,
      signature,
      skeleton,
      depth,
      dead,
      reads: readBy(node),
      binds: Object.fromEntries(names.map((name) => [name, signature])),
    });
    return { ...place, statement: statements.length - 1 };
  };

  function sequence(nodes: Es[], outer: Place): void {
    let { dead } = outer;
    for (const node of nodes) {
      if (NEVER_RUNS.test(child(node, "declaration")?.type ?? node.type) || node.declare || node.directive) continue;
      const place = begin(node, { ...outer, dead: dead && node.type !== "FunctionDeclaration" });
      // These are hoisted, and there is no place before them where they could be seen to run.
      if (!/^(Import|Function)Declaration$/.test(node.type))
        insertions.push([startOf(node), `$xy.h(${point(["line"], node, place)});`]);
      visit(node, place);
      dead ||= LEAVES.test(node.type);
    }
  }

  function body(node: Es, parent: Es, field: string, place: Place): void {
    const inner = { ...place, branch: `${parent.type} ${field}`, depth: place.depth + 1 };
    const statementsOf = (): void => sequence(node.type === "BlockStatement" ? list(node, "body") : [node], inner);
    if (LOOPS.test(parent.type) || node.type !== "BlockStatement")
      wrap(node, LOOPS.test(parent.type) ? "{$xy.t();" : "{", "}", statementsOf);
    else statementsOf();
  }

  function enter(node: Es, outer: Place): void {
    const scope = outer.scope || outer.name || child(node, "id")?.name || `function at line ${lineOf(node.start)}`;
    const code = child(node, "body") as Es;
    scopes.set(idOf(node), scope);
    const header = begin(
      { ...node, body: undefined },
      { ...outer, scope, branch: "function", depth: outer.scope ? outer.depth + 1 : 0 },
    );
    const place = { ...header, depth: header.depth + 1 };
    const called = `/*xiyou:${idOf(node)}*/`;
    for (const parameter of list(node, "params")) visit(parameter, place);
    if (code.type !== "BlockStatement") {
      const inner = begin(code, place);
      wrap(code, `(${called}$xy.h(${point(["line"], node, place)}),$xy.h(${point(["line"], code, inner)}),`, ")", () =>
        visit(code, inner),
      );
      return;
    }
    // After any "use strict", which must stay first.
    const start = list(code, "body").findLast(({ directive }) => directive)?.end ?? code.start + 1;
    insertions.push([code.start + 1, called], [start, `;$xy.h(${point(["line"], node, place)});`]);
    sequence(list(code, "body"), place);
  }

  function visit(node: Es, place: Place): void {
    if (isFunction(node)) enter(node, place);
    else if (node.type === "BlockStatement" || node.type === "StaticBlock")
      sequence(list(node, "body"), { ...place, depth: place.depth + 1 });
    else if (node.type === "SwitchCase") {
      const branch = signatureOf({ ...node, consequent: undefined });
      sequence(list(node, "consequent"), { ...place, branch, depth: place.depth + 1 });
    } else visitParts(node, place);
  }

  function visitParts(node: Es, place: Place): void {
    if (isClass(node)) insertions.push([(child(node, "body")?.start ?? 0) + 1, `/*xiyou:${idOf(node)}*/`]);
    const isComparison = node.type === "BinaryExpression" && COMPARISONS.test(node.operator ?? "");
    for (const [field, inner] of childrenOf(node)) {
      const next = (): void => visit(inner, { ...place, name: nameWithin(node, place.name) });
      const isBody =
        /Statement$/.test(node.type) &&
        /^(body|consequent|alternate|block|finalizer)$/.test(field) &&
        node.type !== "LabeledStatement";
      const mayBeSkipped =
        field === "right" &&
        (node.type === "LogicalExpression" || node.type === "AssignmentPattern") &&
        !isFunction(inner);
      if (isBody) body(inner, node, field, place);
      else if (field === "test" && inner.type !== "Literal")
        wrap(inner, `$xy.b(${point(["true", "false"], inner, place)},(`, "))", next);
      else if (mayBeSkipped) wrap(inner, `($xy.h(${point(["operand"], inner, place)}),`, ")", next);
      else if (node.type === "LogicalExpression")
        wrap(inner, `$xy.b(${point(["hint", "hint"], inner, place)},(`, "))", next);
      else if (isComparison)
        wrap(inner, field === "left" ? "$xy.l((" : `$xy.r(${point(COMPARISON_POINTS, node, place)},(`, "))", next);
      else if (
        node.type === "ThrowStatement" ||
        (inner.type === "NewExpression" && field === "arguments" && /Error$/.test(dotted(child(inner, "callee")) ?? ""))
      )
        wrap(inner, " $xy.e((", "))", next);
      else if (!(node.shorthand && field === "key") && node.type !== "ImportDeclaration") next();
    }
  }

  sequence(list(program, "body"), { scope: "", name: "", branch: "", depth: 0, dead: false, statement: -1 });
  let [result, at] = ["", 0];
  // The sort is stable, so what opens and closes at one offset stays in the order of the walk.
  for (const [offset, inserted] of insertions.sort((one, other) => one[0] - other[0])) {
    result += text.slice(at, offset) + inserted;
    at = offset;
  }
  return { text: result + text.slice(at), outline: { statements, points }, scopes };
}

/** In `@sealed export class A {}`, the statement's own range leaves out the decorator. */
function startOf(node: Es): number {
  return Math.min(node.start, list(child(node, "declaration"), "decorators")[0]?.start ?? node.start);
}

/** A function takes its name from what it is assigned to, and a method from its class as well. */
function nameWithin(node: Es, outer: string): string {
  if (/^(MethodDefinition|PropertyDefinition|Property)$/.test(node.type))
    return [outer, keyOf(node)].filter(Boolean).join(".");
  if (node.type === "AssignmentExpression")
    return dotted(child(node, "left"))?.replace(/^(module\.)?exports\.?|\.prototype/g, "") ?? outer;
  return node.type === "VariableDeclarator" || isClass(node) ? (child(node, "id")?.name ?? outer) : outer;
}

/** The statement's own parts, without the statements and the functions inside it. */
function isNested(value: unknown): boolean {
  const { type = "" } = (value ?? {}) as Partial<Es>;
  return /Statement$/.test(type) || type === "SwitchCase" || isFunction(value as Es);
}

function signatureOf(node: Es): string {
  return JSON.stringify(node, (field, value: unknown) => {
    if (typeof value === "bigint") return String(value);
    if (LAYOUT.has(field) || (field === "optional" && !value)) return undefined;
    return value !== node && typeof value === "object" && isNested(value) ? "nested" : bare(value as Es);
  });
}

function readBy(node: Es): string[] {
  const found = [node];
  for (const part of found) for (const [, inner] of childrenOf(part)) if (!isNested(inner)) found.push(inner);
  return [...new Set(found.flatMap(({ type, name }) => (/Identifier$/.test(type) && name ? name : [])))];
}

function boundBy(node: Es): string[] {
  const declared = child(node, "declaration") ?? node;
  const variables = list(declared, "declarations").filter((declarator) => !isFunction(child(declarator, "init")));
  const fields = list(child(declared, "body"), "body").filter(({ type }) => type === "PropertyDefinition");
  return [
    ...variables.flatMap((declarator) => readBy(child(declarator, "id") as Es)),
    ...(node.type === "ImportDeclaration"
      ? list(node, "specifiers").flatMap((specifier) => child(specifier, "local")?.name ?? [])
      : []),
    ...(isClass(declared) ? fields.flatMap((field) => keyOf(field) ?? []) : []),
    ...(declared.type === "TSEnumDeclaration" ? [child(declared, "id")?.name ?? ""] : []),
  ];
}
