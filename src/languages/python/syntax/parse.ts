import { linkedTree } from "../../syntax/nesting.ts";
import type { Block, Case, Expression, Handler, If, Jump, Node, Source, Statement } from "../../syntax/tree.ts";
import { type Concrete, parseConcrete } from "./concrete.ts";
import { between, expression, firstIdentifier, name, parameters, pattern } from "./expressions.ts";

/** Parses a module. */
export function parse(text: string): Source {
  return linkedTree(() => lower(text, ""));
}

/** Parses whole lines cut from a module, however deeply they are indented. */
export function parsePiece(text: string): Source {
  return linkedTree(() => lower(text, /^[ \t]/.test(text) ? "if 1:\n" : ""));
}

function lower(text: string, prefix: string): Source {
  const { top, ...found } = parseConcrete(text, prefix);
  const holder = (prefix && top.children[0]?.children.find(isBlock)) || top;
  if (prefix && top.children.length !== 1) found.errors.push({ start: 0, end: text.length });
  const statements = holder.children.map((node) => statement(text, node));
  const header = { start: 0, end: 0 };
  const root: Block = { kind: "block", start: 0, end: text.length, header, statements, children: statements };
  return { ...found, root };
}

function statement(text: string, node: Concrete): Statement {
  const { start, end, children: parts } = node;
  const [first, second] = parts as [Concrete, Concrete];
  const all = (nodes: Concrete[]): Expression[] => nodes.map((part) => expression(text, part));
  const ofKind = (kind: string): Concrete[] => parts.filter((part) => part.kind === kind);
  const clauseBlock = (kind: string): Block | undefined => ofKind(kind).map((part) => block(text, part))[0];

  switch (node.kind) {
    case "expression_statement": {
      if (first.kind.endsWith("assignment")) return assignment(text, first);
      const value = expression(text, second ? { ...node, kind: "tuple" } : first);
      return { kind: "evaluate", start, end, value, children: [value] };
    }
    case "if_statement":
      return branch(text, node, [...ofKind("elif_clause"), ...ofKind("else_clause")]);
    case "for_statement":
    case "while_statement": {
      const target = node.kind === "for_statement" ? expression(text, first, "write") : undefined;
      const head = expression(text, target ? second : first);
      const [body, otherwise] = [block(text, node), clauseBlock("else_clause")];
      const isAsync = text.startsWith("async", start);
      return { kind: "loop", target, head, body, otherwise, isAsync, ...span(start, [head, target, body, otherwise]) };
    }
    case "try_statement": {
      const handlers = parts.filter(({ kind }) => kind.startsWith("except")).map((part) => handler(text, part));
      const [body, otherwise, cleanup] = [block(text, node), clauseBlock("else_clause"), clauseBlock("finally_clause")];
      return {
        kind: "try",
        body,
        handlers,
        otherwise,
        cleanup,
        ...span(start, [body, ...handlers, otherwise, cleanup]),
      };
    }
    case "with_statement": {
      const [head, body] = [all(first.children), block(text, node)];
      return { kind: "with", head, body, ...span(start, [...head, body]) };
    }
    case "match_statement": {
      const head = all(parts.filter((part) => !isBlock(part)));
      const cases = (parts.find(isBlock)?.children ?? []).map((part) => matchCase(text, part));
      return { kind: "match", head, cases, ...span(start, [...head, ...cases]) };
    }
    case "decorated_definition":
      return definition(text, parts.at(-1) as Concrete, start, all(ofKind("decorator")));
    case "function_definition":
    case "class_definition":
      return definition(text, node, start, []);
    case "return_statement":
    case "raise_statement":
    case "break_statement":
    case "continue_statement": {
      const children = all(parts);
      const form = node.kind.replace("_statement", "") as Jump["form"];
      return { kind: "jump", start, end, form, value: children[0], children };
    }
    case "import_statement":
    case "import_from_statement":
    case "future_import_statement":
      return importing(text, node);
    case "global_statement":
    case "nonlocal_statement": {
      const names = parts.map((part) => name(text, part, "redirect"));
      const reach = node.kind === "global_statement" ? "global" : "nonlocal";
      return { kind: "declare", start, end, reach, names, children: names };
    }
    case "delete_statement":
      return { kind: "statement", start, end, children: parts.map((part) => expression(text, part, "delete")) };
    case "type_alias_statement":
      return typeAlias(text, node);
    case "pass_statement":
      return { kind: "pass", start, end, children: [] };
    default:
      return { kind: "statement", start, end, children: all(parts) };
  }
}

/** The block that a compound statement or one of its clauses introduces. */
function block(text: string, owner: Concrete): Block {
  const index = owner.children.findIndex(isBlock);
  const statements = (owner.children[index]?.children ?? []).map((node) => statement(text, node));
  const toColon = /(?:#.*\r?\n|[^:#])*:/y;
  toColon.lastIndex = owner.children[index - 1]?.end ?? owner.start;
  const header = { start: owner.start, end: toColon.test(text) ? toColon.lastIndex : owner.end };
  return { kind: "block", header, statements, ...span(statements[0]?.start ?? header.end, statements) };
}

function branch(text: string, node: Concrete, [next, ...later]: Concrete[]): If {
  const [test, body] = [expression(text, node.children[0] as Concrete), block(text, node)];
  const otherwise = next && (next.kind === "elif_clause" ? branch(text, next, later) : block(text, next));
  return { kind: "if", test, body, otherwise, ...span(node.start, [test, body, otherwise]) };
}

function handler(text: string, node: Concrete): Handler {
  const head = node.children.filter((part) => !isBlock(part)).map((part) => expression(text, part));
  const body = block(text, node);
  const isGroup = /^except\s*\*/.test(text.slice(node.start, body.header.end));
  return { kind: "handler", head, body, isGroup, ...span(node.start, [...head, body]) };
}

function matchCase(text: string, node: Concrete): Case {
  const head = node.children
    .filter((part) => !isBlock(part))
    .map((part) => (part.kind === "if_clause" ? expression(text, part) : pattern(text, part)));
  const body = block(text, node);
  const matchesAll = /^case\s+(?!None\b|True\b|False\b)[\p{ID_Start}_]\p{ID_Continue}*\s*:$/u.test(
    text.slice(node.start, body.header.end),
  );
  return { kind: "case", head, body, matchesAll, ...span(node.start, [...head, body]) };
}

function definition(text: string, node: Concrete, start: number, decorators: Expression[]): Statement {
  const part = (kind: string): Concrete | undefined => node.children.find((child) => child.kind === kind);
  const typeParameters = (part("type_parameter")?.children ?? []).map((each) =>
    name(text, firstIdentifier(each) ?? each, "write"),
  );
  const [list, returns] = [part("parameters"), part("type")];
  const listed = list ? parameters(text, list) : [];
  const bounds = (part("type_parameter")?.children ?? []).flatMap((each) => each.children[0]?.children.slice(1) ?? []);
  const head = [
    ...decorators,
    ...bounds.map((each) => expression(text, each)),
    ...listed.flatMap(({ fallback, annotation }) => [fallback ?? [], annotation ?? []].flat()),
    ...(returns ? [returns] : (part("argument_list")?.children ?? [])).map((each) => expression(text, each)),
  ];
  const [own, body] = [name(text, part("identifier") ?? node, "write"), block(text, node)];
  const children = [...typeParameters, ...head, own, ...listed.map((each) => each.name), body];
  const shared = { name: own, head, typeParameters, body, ...span(start, children) };
  if (node.kind === "class_definition") return { kind: "class", ...shared };
  return { kind: "function", parameters: listed, isAsync: text.startsWith("async", node.start), ...shared };
}

function assignment(text: string, node: Concrete): Statement {
  const [left, next] = node.children as [Concrete, Concrete];
  const isUpdate = node.kind === "augmented_assignment";
  const annotation = next.kind === "type" ? expression(text, next) : undefined;
  let right = node.children[annotation ? 2 : 1];
  const targets = [expression(text, left, isUpdate ? "update" : right ? "write" : "declare")];
  for (; right?.kind === "assignment"; right = right.children.at(-1)) {
    targets.push(expression(text, right.children[0] as Concrete, "write"));
  }
  const value = right && expression(text, right);
  const operator = isUpdate ? between(text, left.end, next.start) : "=";
  const { children } = span(node.start, isUpdate ? [...targets, value] : [value, ...targets, annotation]);
  return { kind: "assign", start: node.start, end: node.end, targets, operator, annotation, value, children };
}

function importing(text: string, { kind, start, end, children: parts }: Concrete): Statement {
  const spelt = (node: Concrete): string => text.slice(node.start, node.end).replace(/[\s\\]/g, "");
  const items = kind === "import_from_statement" ? parts.slice(1) : parts;
  const names = items.map((item) => spelt(item.kind === "aliased_import" ? (item.children[0] as Concrete) : item));
  const children = items.flatMap((item) => {
    const bound = item.children[item.kind === "aliased_import" ? 1 : 0];
    return bound ? name(text, bound, "write") : [];
  });
  const from = kind === "import_from_statement" ? spelt(parts[0] as Concrete) : "__future__";
  const module = from.replace(/^\.+/, "");
  const modules =
    kind === "import_statement"
      ? names.map((each) => ({ module: each, level: 0, names: [] }))
      : [{ module, level: from.length - module.length, names }];
  return { kind: "import", start, end, modules, children };
}

function typeAlias(text: string, { start, end, children: parts }: Concrete): Statement {
  const [left, right] = parts as [Concrete, Concrete];
  const body = expression(text, right);
  const own = firstIdentifier(left);
  // The grammar also takes `type(x).field = 1` for an alias.
  if (!own || /[([]/.test(text.charAt(left.start))) {
    return {
      kind: "statement",
      start,
      end,
      children: [body, name(text, { start, end: start + 4 }, "read"), expression(text, left)],
    };
  }
  // An alias is evaluated late and has parameters, just as a lambda.
  const listed = parameters(text, left.children[0]?.children[1] ?? own).map((each) => ({
    name: each.name,
    isRest: false,
  }));
  const children = [...listed.map((each) => each.name), body];
  const value: Expression = { kind: "lambda", start: own.end, end, head: [], parameters: listed, body, children };
  return { kind: "statement", start, end, children: [value, name(text, own, "write")] };
}

/** Ends at the last child, since the grammar lets a block swallow the comments that follow it. */
function span(start: number, parts: (Node | undefined)[]): { start: number; end: number; children: Node[] } {
  const children = parts.filter((part) => part !== undefined);
  return { start, end: children.at(-1)?.end ?? start, children };
}

function isBlock({ kind }: Concrete): boolean {
  return kind === "block";
}
