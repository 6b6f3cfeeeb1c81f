import { child, descendants, dotted, type Es, isFunction, keyOf, list, parse } from "../javascript/probing/estree.ts";
import { spelling } from "../javascript/probing/spelling.ts";
import type { Line, Mentions, Term, TestDialect, WrittenFile } from "./types.ts";

export const javascriptTests: TestDialect = {
  read,
  mentions,
  variableName: spelling.variableName,
  waiting: (source) => `await world.wait(${source})`,
  globals: /^(Fails|undefined|NaN|Infinity|Array|Map|Set|Date|String|Number|BigInt|Uint8Array|(Type|Range)?Error)$/,
  faithful: /^(String|Number|Array\.from|world\.(take|wait|pass))$/,
  prying: {
    names: /^(eval|Function|__filename)$/,
    members: /^(stack|callee|caller|toSource|(capture|prepare)StackTrace|__coverage__)$/,
    modules: /^(node:)?(vm|v8|inspector|module|typescript|acorn|esprima|oxc-parser|@babel)(\/|$)/,
  },
};

const ASSERTING = /^((t\.)?assert(\.\w+)*|expect)$/;

function read(text: string): WrittenFile {
  const { program } = parse("test.ts", text);
  const all = descendants(program);
  const shared = list(program, "body").filter(({ type }) => type === "VariableDeclaration");
  const tests = all.flatMap((node) => {
    const [title, run] = list(node, "arguments");
    const body = isFunction(run) && child(run, "body");
    if (!body || !/^(test|it)$/.test(dotted(child(node, "callee")) ?? "")) return [];
    const own = body.type === "BlockStatement" ? list(body, "body") : [body];
    return { name: String(title?.value), start: node.start, end: node.end, lines: [...shared, ...own].flatMap(lines) };
  });
  return { text, imports: new Map(all.flatMap(importsOf)), tests };
}

function importsOf(node: Es): [string, { from: string; member?: string }][] {
  const from = moduleOf(node.type === "VariableDeclarator" ? child(node, "init") : node);
  if (from === undefined) return [];
  const id = child(node, "id");
  if (id?.name) return [[id.name, { from }]];
  return [...list(node, "specifiers"), ...list(id, "properties")].map((each) => [
    (child(each, "local") ?? child(each, "value"))?.name ?? "",
    {
      from,
      member: each.type === "ImportDefaultSpecifier" ? "default" : (child(each, "imported")?.name ?? keyOf(each)),
    },
  ]);
}

function moduleOf(node: Es | undefined): string | undefined {
  const source = dotted(child(node, "callee")) === "require" ? list(node, "arguments")[0] : child(node, "source");
  return typeof source?.value === "string" ? source.value : undefined;
}

function lines(node: Es): Line[] {
  const target = child(node, "id") ?? child(node, "left");
  const value = child(node, "init") ?? child(node, "right");
  if (node.type === "VariableDeclaration") return list(node, "declarations").flatMap(lines);
  if (node.type === "BlockStatement") return list(node, "body").flatMap(lines);
  if (node.type === "ExpressionStatement") return lines(child(node, "expression") as Es);
  if (target && value && (node.type === "VariableDeclarator" || node.operator === "="))
    return moduleOf(value) ? [] : [{ target: term(target), value: term(value) }];
  const assertion = assertionIn(node);
  const [subject] = list(assertion, "arguments");
  if (!subject) return [{ value: term(node) }];
  if (isFunction(subject)) return lines(child(subject, "body") as Es);
  const isAwaited = node.type === "AwaitExpression";
  return [{ value: isAwaited ? { ...term(subject), kind: "wait", parts: [term(subject)] } : term(subject) }];
}

/** The `expect(x)` of `await expect(x).rejects.toThrow()`. */
function assertionIn(node: Es | undefined): Es | undefined {
  if (!node || ASSERTING.test(dotted(child(node, "callee")) ?? "")) return node;
  return assertionIn(child(node, "callee") ?? child(node, "object") ?? child(node, "argument"));
}

function term(node: Es): Term {
  const { type, start, end } = node;
  const made = (kind: Term["kind"], parts: (Es | undefined)[], name?: string): Term => ({
    kind,
    start,
    end,
    name,
    parts: parts.flatMap((part) => (part ? term(part) : [])),
  });
  const [object, argument] = [child(node, "object"), child(node, "argument")];
  if (type === "Identifier") return made("name", [], node.name);
  if (type === "Literal" || (type === "TemplateLiteral" && list(node, "expressions").length === 0))
    return made("literal", []);
  if (type === "UnaryExpression" && argument?.type === "Literal") return made("literal", []);
  if (type === "MemberExpression" && !node.computed) return made("member", [object], keyOf(node));
  // A computed key could spell any member.
  if (type === "MemberExpression" && /^[a-z\d][\w -]*$/i.test(String(child(node, "property")?.value ?? "")))
    return made("member", [object], String(child(node, "property")?.value));
  if (/^(Call|New)Expression$/.test(type)) return made("call", [child(node, "callee"), ...list(node, "arguments")]);
  if (type === "AwaitExpression") return made("wait", [argument]);
  if (type === "ArrayExpression") return made("collection", list(node, "elements"));
  if (type === "BinaryExpression") return made("operation", [child(node, "left"), child(node, "right")]);
  if (type !== "ObjectExpression") return made("other", []);
  const parts = list(node, "properties").map((property) => ({
    ...term((!property.computed && child(property, "value")) || property),
    prefix: property.shorthand ? `${keyOf(property)}: ` : undefined,
  }));
  return { ...made("collection", []), parts };
}

function mentions(text: string): Mentions {
  const { program, error } = parse("test.ts", text);
  const all = descendants(program);
  const keys = new Set(all.flatMap((node) => (node.computed ? [] : [child(node, "property"), child(node, "key")])));
  const hasName = (node: Es): boolean => descendants(node).some(({ type }) => type === "Identifier");
  return {
    isBroken: error !== undefined,
    names: [
      ...all.flatMap((node) => (node.type === "Identifier" && !keys.has(node) ? (node.name ?? []) : [])),
      ...(printsAFunction(all) ? ["Function"] : []),
    ],
    members: all.flatMap((node) => (node.type === "MemberExpression" ? (keyOf(node) ?? []) : [])),
    modules: all.flatMap((node) => moduleOf(node) ?? []),
    strings: all.flatMap((node) => {
      const value = node.type === "TemplateElement" ? (node.value as { raw: string }).raw : node.value;
      return typeof value === "string" && !all.some((each) => isImportOf(each, node)) ? value : [];
    }),
    asserts: all.some((node) => assertionIn(node) === node && list(node, "arguments").some(hasName)),
  };
}

function isImportOf(node: Es, source: Es): boolean {
  return (node.source === source || list(node, "arguments")[0] === source) && moduleOf(node) !== undefined;
}

/** Whether something that is imported or called is also turned into text, which for a function is its source. */
function printsAFunction(all: Es[]): boolean {
  const imported = new Set(all.flatMap(importsOf).map(([name]) => name));
  const called = new Set(all.map((node) => dotted(child(node, "callee"))));
  const printed = all.flatMap((node) => {
    if (node.type === "MemberExpression" && keyOf(node) === "toString") return [child(node, "object")];
    if (dotted(child(node, "callee")) === "String") return list(node, "arguments");
    return node.type === "TemplateLiteral" ? list(node, "expressions") : [];
  });
  return printed.map(dotted).some((name) => name && (called.has(name) || imported.has(name.replace(/\..*/, ""))));
}
