import { variableName } from "../python/probing/script/names.ts";
import { type Concrete, parseConcrete } from "../python/syntax/concrete.ts";
import type { Line, Mentions, Term, TestDialect, WrittenFile } from "./types.ts";

export const pythonTests: TestDialect = {
  read,
  mentions,
  variableName,
  waiting: (source) => `world.wait(${source})`,
  globals:
    /^(Fails|list|tuple|dict|set|frozenset|str|repr|int|float|bool|bytes|bytearray|len|iter|next|range|Exception|[A-Z]\w*Error|Decimal|Fraction|date|datetime|timedelta|timezone|Path|UUID|StringIO|BytesIO|Counter|OrderedDict|deque)$/,
  faithful: /^(list|tuple|str|repr|int|float|bool|len|iter|next|world\.(take|wait|enter|leave))$/,
  prying: {
    names: /^(eval|exec|compile|globals|locals|vars|dir|__import__|__builtins__|__loader__|getsource\w*)$/,
    members:
      /^(__(code|file|cached|loader|spec|path|globals|closure|dict|builtins|traceback|getattribute|subclasses)__|(co|tb|gi|cr|ag)_(code|consts|names|varnames|filename|firstlineno|lineno|frame|next)|f_(code|back|locals|globals|lineno)|_getframe|set(trace|profile)|get_?source\w*)$/,
    modules:
      /^(inspect|dis|ast|linecache|tokenize|symtable|marshal|traceback|gc|ctypes|importlib|pkgutil|pyclbr|pydoc|trace|coverage)(\.|$)/,
  },
};

const COLLECTIONS = /^(list|tuple|set|dictionary|expression_list)$/;
const OPERATIONS = /^(subscript|binary_operator|comparison_operator|unary_operator)$/;
const ASSERTING = /(^|\.)(assert\w*|raises|warns)$/;

function read(text: string): WrittenFile {
  const { top } = parseConcrete(text, "");
  const statements = top.children.flatMap((node) =>
    node.kind === "class_definition" ? (node.children.at(-1)?.children ?? []) : node,
  );
  const shared = top.children.filter(({ children }) => children[0]?.kind === "assignment");
  const tests = statements.flatMap((node) => {
    const definition = node.kind === "decorated_definition" ? node.children.at(-1) : node;
    const name = textOf(text, definition?.children[0]);
    if (definition?.kind !== "function_definition" || !name.startsWith("test")) return [];
    const body = definition === node ? (node.children.at(-1)?.children ?? []) : node.children;
    return { name, start: node.start, end: node.end, lines: [...shared, ...body].flatMap((each) => lines(text, each)) };
  });
  return { text, imports: new Map(importsIn(text, top)), tests };
}

function importsIn(text: string, top: Concrete): [string, { from: string; member?: string }][] {
  return descendants(top)
    .filter(({ kind }) => /^import(_from)?_statement$/.test(kind))
    .flatMap(({ kind, children }) => {
      const from = kind === "import_from_statement" ? textOf(text, children[0]) : undefined;
      return children.slice(from ? 1 : 0).map((node): [string, { from: string; member?: string }] => {
        const [name = "", local = name] = (node.kind === "aliased_import" ? node.children : [node]).map((part) =>
          textOf(text, part),
        );
        return [local, from ? { from, member: name } : { from: name }];
      });
    });
}

function lines(text: string, node: Concrete): Line[] {
  const [first] = node.children;
  if (/^(import|pass)_/.test(node.kind)) return [];
  if (node.kind === "with_statement" && /^(\w+\.)?(raises|assertRaises)\(/.test(textOf(text, first)))
    return (node.children.at(-1)?.children ?? []).flatMap((each) => lines(text, each));
  if (!first || !/^(assert|expression)_statement$/.test(node.kind)) return [{ value: other(node) }];
  const [left, right] = [first.children[0], first.children.at(-1)];
  if (first.kind === "assignment" && left && right) return [{ target: term(text, left), value: term(text, right) }];
  if (first.kind === "string") return [];
  return observed(text, first).map((value) => ({ value: term(text, value) }));
}

/** What an assertion is about, without what it expects. */
function observed(text: string, node: Concrete): Concrete[] {
  const isMethod = node.kind === "call" && /^self\.assert/.test(textOf(text, node));
  if (!isMethod && !/^(comparison|not|boolean)_operator$/.test(node.kind)) return [node];
  const sides = isMethod ? (node.children[1]?.children ?? []) : node.children;
  return sides.filter(hasName).flatMap((side) => observed(text, side));
}

function term(text: string, node: Concrete): Term {
  const { kind, start, end, children } = node;
  const [first, second] = children;
  const made = (as: Term["kind"], parts: Concrete[], name?: string): Term => ({
    kind: as,
    start,
    end,
    name,
    parts: parts.flatMap(valuesOf).map((part) => term(text, part)),
  });
  if (kind === "identifier") return made("name", [], textOf(text, node));
  if (kind === "attribute" && first) return made("member", [first], textOf(text, second));
  if (kind === "await") return made("wait", children);
  if (kind === "parenthesized_expression" && first) return made("collection", [first]);
  if (kind === "call" && first && second?.kind === "argument_list")
    return textOf(text, first) === "asyncio.run"
      ? made("wait", second.children)
      : made("call", [first, ...second.children]);
  if (COLLECTIONS.test(kind)) return made("collection", children);
  if (!hasName(node) && /^(\w*string|integer|float|true|false|none|unary_operator)$/.test(kind))
    return made("literal", []);
  return OPERATIONS.test(kind) ? made("operation", children) : other(node);
}

function valuesOf(node: Concrete): Concrete[] {
  if (node.kind === "keyword_argument") return node.children.slice(1);
  return /^(pair|slice)$/.test(node.kind) ? node.children : [node];
}

function mentions(text: string): Mentions {
  const { top, errors } = parseConcrete(text, "");
  const all = descendants(top);
  const ofKind = (kind: string): Concrete[] => all.filter((node) => node.kind === kind);
  const members = new Set(ofKind("attribute").map(({ children }) => children[1]));
  // Python reads `__ｃode__` as `__code__`.
  const spelt = (node: Concrete | undefined): string => textOf(text, node).normalize("NFKC");
  const claims = [
    ...ofKind("assert_statement").map(({ children }) => children[0]),
    ...ofKind("call").flatMap(({ children: [callee, given] }) => (ASSERTING.test(spelt(callee)) ? [given] : [])),
  ];
  return {
    isBroken: errors.length > 0,
    names: ofKind("identifier")
      .filter((node) => !members.has(node))
      .map(spelt),
    members: [...members].map(spelt),
    modules: importsIn(text, top).map(([, { from }]) => from),
    strings: ofKind("string").map((node) => spelt(node).replace(/^\w*["']+|["']+$/g, "")),
    asserts:
      claims.some((claim) => claim && hasName(claim)) || [...members].some((node) => /^assert_/.test(spelt(node))),
  };
}

function other({ start, end }: Concrete): Term {
  return { kind: "other", start, end, parts: [] };
}

function hasName(node: Concrete): boolean {
  return node.kind === "identifier" || node.children.some(hasName);
}

function descendants(node: Concrete): Concrete[] {
  return [node, ...node.children.flatMap(descendants)];
}

function textOf(text: string, node: Concrete | undefined): string {
  return node ? text.slice(node.start, node.end) : "";
}
