import type { Outline, Point, Statement } from "../../probing/specimen.ts";
import { lineFinder } from "../../syntax/lines.ts";
import {
  COMPARISONS,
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
} from "./estree.ts";
import { needlessIn } from "./needless.ts";
import { boundBy, readBy, signatureOf, targetOf } from "./statement-facts.ts";
import { wrappersOf } from "./top-level.ts";

const LOOPS = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;
const SEARCHES =
  /^(test|exec|match|search|replace|split|indexOf|lastIndexOf|includes|startsWith|endsWith|has|get|hasOwnProperty)$/;
const NEVER_RUNS = /^(TS(Interface|TypeAlias)Declaration|TSDeclareFunction|EmptyStatement)$/;
const LEAVES = /^(Return|Throw|Break|Continue)Statement$/;
const COMPARISON_POINTS: Point["kind"][] = ["hint", "hint", "edge", "edge", "edge", "hint", "hint"];

interface Place {
  scope: string;
  /** What a function that starts here would be called. */
  name: string;
  /** The dotted name of the innermost function around it that has one. */
  unit: string;
  /** `name` is that of something which the next function is only a part of. */
  isIndirect?: boolean;
  branch: string;
  depth: number;
  dead: boolean;
  /** It may run, but need not be reached. */
  needless?: boolean;
  statement: number;
}

interface Instrumented {
  /** With a call at each statement and branch that notes that it was reached. Lines stay where they were. */
  text: string;
  outline: Outline;
  /** By the id of each function, the name of the outermost one around it. */
  scopes: Map<number, string>;
}

/** `firstPoint` is for a file whose points follow those of another. */
export function instrument({ text, program }: Parsed, other?: Parsed, firstPoint = 0): Instrumented {
  const needless = needlessIn(program, other?.program);
  const wrappers = wrappersOf(program);
  const [statements, points]: [Statement[], Point[]] = [[], []];
  const insertions: [offset: number, text: string][] = [];
  const scopes = new Map<number, string>();
  const constructed = new Set<Es>();
  const searched = new Map<Es, string>();
  const lineOf = lineFinder(text);

  const point = (kinds: Point["kind"][], node: Es, place: Place): number => {
    const [{ statement }, line] = [place, lineOf(node.start)];
    for (const kind of kinds)
      points.push({ kind: place.needless || needless.outcomes.get(node) === kind ? "hint" : kind, line, statement });
    return firstPoint + points.length - kinds.length;
  };
  const wrap = (node: Es, before: string, after: string, inside: () => void): void => {
    insertions.push([node.start, before]);
    inside();
    insertions.push([node.end, after]);
  };
  const begin = (node: Es, place: Place): Place => {
    const signature = `${place.branch} ${signatureOf(node)}`;
    const names = place.scope ? [] : boundBy(node);
    // `var` for `const` leaves the meaning as it was.
    const meaning = names.length > 0 ? signatureOf({ ...node, kind: undefined }) : "";
    const skeleton = signature.replace(/"(operator|value)":("(?:[^"\\]|\\.)*"|[^,{}]*)(?=[,}])/g, "");
    const { scope, unit, depth, dead } = place;
    statements.push({
      line: lineOf(node.start),
      scope,
      unit,
      signature,
      skeleton,
      depth,
      dead,
      reads: readBy(node),
      target: targetOf(node),
      binds: Object.fromEntries(names.map((name) => [name, meaning])),
    });
    return { ...place, statement: statements.length - 1, needless: place.needless || needless.statements.has(node) };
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
    const own = outer.name || child(node, "id")?.name || `function at line ${lineOf(node.start)}`;
    const scope = outer.scope || (wrappers.has(node) ? "" : own);
    const label = (!outer.isIndirect && outer.name) || child(node, "id")?.name;
    const unit = [outer.unit, label].filter(Boolean).join(".");
    const code = child(node, "body") as Es;
    scopes.set(idOf(node), scope);
    const header = begin(
      { ...node, body: undefined },
      { ...outer, scope, unit, branch: "function", depth: outer.scope ? outer.depth + 1 : 0 },
    );
    const place = { ...header, name: "", depth: header.depth + 1 };
    const called = `/*xiyou:${idOf(node)}*/`;
    // Recursion can take as long as any loop, so each call of it counts as a turn.
    const turn = label && callsItself(code, label.replace(/.*\./, "")) ? "$xy.t()," : "";
    for (const parameter of list(node, "params")) visit(parameter, place);
    if (code.type !== "BlockStatement") {
      const inner = begin(code, place);
      wrap(
        code,
        `(${called}${turn}$xy.h(${point(["line"], node, place)}),$xy.h(${point(["line"], code, inner)}),`,
        ")",
        () => visit(code, inner),
      );
      return;
    }
    // After any "use strict", which must stay first.
    const start = list(code, "body").findLast(({ directive }) => directive)?.end ?? code.start + 1;
    insertions.push([code.start + 1, called], [start, `;${turn}$xy.h(${point(["line"], node, place)});`]);
    sequence(list(code, "body"), place);
  }

  function visit(node: Es, place: Place): void {
    if (isFunction(node)) enter(node, place);
    else if (node.type === "BlockStatement" || node.type === "StaticBlock")
      sequence(list(node, "body"), { ...place, depth: place.depth + 1 });
    else if (node.type === "SwitchStatement") {
      const [subject, cases] = [child(node, "discriminant") as Es, list(node, "cases")];
      const labels = cases
        .flatMap((each) => child(each, "test")?.value ?? [])
        .filter((value) => typeof value === "string");
      wrap(subject, `($xy.l(${JSON.stringify(labels)}),$xy.s(${point(["hint"], node, place)},(`, ")))", () =>
        visit(subject, place),
      );
      for (const each of cases) visit(each, place);
    } else if (node.type === "SwitchCase") {
      const branch = signatureOf({ ...node, consequent: undefined });
      sequence(list(node, "consequent"), { ...place, branch, depth: place.depth + 1 });
    } else visitParts(node, place);
  }

  function visitParts(node: Es, place: Place): void {
    // After `new`, a call would take the constructor's arguments.
    for (
      let link = node.type === "NewExpression" ? child(node, "callee") : undefined;
      link;
      link = child(link, "object")
    )
      constructed.add(link);
    const [within, sought] = constructed.has(node) ? [] : searchIn(node);
    if (within && sought) searched.set(within, "$xy.l((").set(sought, `$xy.s(${point(["hint"], node, place)},(`);
    if (isClass(node))
      insertions.push([(child(node, "body")?.start ?? 0) + 1, `/*xiyou:${idOf(node)}*/${privateReader(node)}`]);
    const isComparison = node.type === "BinaryExpression" && COMPARISONS.test(node.operator ?? "");
    for (const [field, inner] of childrenOf(node)) {
      const next = (): void =>
        visit(inner, {
          ...place,
          name: nameWithin(node, place.name),
          isIndirect: /^(Call|New|Array)Expression$/.test(node.type),
        });
      const isBody =
        /Statement$/.test(node.type) &&
        /^(body|consequent|alternate|block|finalizer)$/.test(field) &&
        node.type !== "LabeledStatement";
      const mayBeSkipped =
        field === "right" &&
        (node.type === "LogicalExpression" || node.type === "AssignmentPattern") &&
        !isFunction(inner);
      if (isBody) body(inner, node, field, place);
      else if (searched.has(inner)) wrap(inner, ` ${searched.get(inner)}`, "))", next);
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

  sequence(list(program, "body"), { scope: "", unit: "", name: "", branch: "", depth: 0, dead: false, statement: -1 });
  let [result, at] = ["", 0];
  // The sort is stable, so what opens and closes at one offset stays in the order of the walk.
  for (const [offset, inserted] of insertions.sort((one, other) => one[0] - other[0])) {
    result += text.slice(at, offset) + inserted;
    at = offset;
  }
  return { text: result + text.slice(at), outline: { statements, points }, scopes };
}

/** Only code inside a class can read its `#` fields, so the probe is handed a function from there. */
function privateReader(node: Es): string {
  const names = list(child(node, "body"), "body")
    .filter((member) => member.type === "PropertyDefinition" && !member.static)
    .flatMap((member) => (child(member, "key")?.type === "PrivateIdentifier" ? `#${keyOf(member)}` : []));
  const fields = names.map((name) => `...(${name} in $o&&{"${name}":$o.${name}})`);
  return names.length > 0 ? `static{$xy.p(this.prototype,($o)=>({${fields}}))}` : "";
}

function callsItself(node: Es, name: string): boolean {
  const callee = node.type === "CallExpression" ? child(node, "callee") : undefined;
  const isOwn = callee?.name === name || (child(callee, "object")?.type === "ThisExpression" && keyOf(callee) === name);
  return isOwn || childrenOf(node).some(([, inner]) => callsItself(inner, name));
}

/** In `@sealed export class A {}`, the statement's own range leaves out the decorator. */
function startOf(node: Es): number {
  return Math.min(node.start, list(child(node, "declaration"), "decorators")[0]?.start ?? node.start);
}

/** What is searched and what for, in `text.includes(part)`, `pattern.test(text)` or `table[key]`. */
function searchIn(node: Es): (Es | undefined)[] {
  const callee = node.type === "CallExpression" ? child(node, "callee") : undefined;
  const isLookup =
    node.type === "MemberExpression" &&
    node.computed &&
    !/^([ijn]|index|idx|pos)$/.test(child(node, "property")?.name ?? "");
  const [within, sought] = isLookup
    ? [child(node, "object"), child(node, "property")]
    : SEARCHES.test(keyOf(callee) ?? "") && !callee?.computed
      ? [child(callee, "object"), list(node, "arguments")[0]]
      : [];
  if (!within || !sought || (isLookup && sought.type === "Literal") || sought.type === "SpreadElement") return [];
  // A call around a link would end an optional chain early.
  const isPlain = (link: Es | undefined): boolean =>
    !link ||
    (!link.optional &&
      link.type !== "Super" &&
      isPlain(child(link, "object") ?? child(link, "callee") ?? child(link, "expression")));
  return isPlain(node) ? [within, sought] : [];
}

/** A function takes its name from what it is assigned to, and a method from its class as well. */
function nameWithin(node: Es, outer: string): string {
  if (/^(MethodDefinition|PropertyDefinition|Property)$/.test(node.type))
    return [outer, keyOf(node)].filter(Boolean).join(".");
  if (node.type === "AssignmentExpression")
    return dotted(child(node, "left"))?.replace(/^(module\.)?exports\.?|^this\.|\.prototype/g, "") ?? outer;
  return node.type === "VariableDeclarator" || isClass(node) ? (child(node, "id")?.name ?? outer) : outer;
}
