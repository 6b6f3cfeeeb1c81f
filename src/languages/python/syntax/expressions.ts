import type {
  Clause,
  Collection,
  Comprehension,
  Expression,
  Name,
  Node,
  Parameter,
  Range,
  ValueType,
} from "../../syntax/tree.ts";
import type { Concrete } from "./concrete.ts";

const LITERALS: Record<string, ValueType> = {
  integer: "int",
  float: "float",
  true: "bool",
  false: "bool",
  none: "none",
};
const COLLECTIONS: Record<string, Collection["type"]> = {
  list: "list",
  list_pattern: "list",
  tuple: "tuple",
  tuple_pattern: "tuple",
  pattern_list: "tuple",
  expression_list: "tuple",
  set: "set",
  dictionary: "dict",
};
const COMPREHENSIONS: Record<string, Comprehension["type"]> = {
  list_comprehension: "list",
  set_comprehension: "set",
  dictionary_comprehension: "dict",
  generator_expression: "generator",
};

/** Lowers an expression. `use` says what happens to the names in it when it is a target. */
export function expression(text: string, node: Concrete, use: Name["use"] = "read"): Expression {
  const { start, end, children: parts } = node;
  const [first, second] = parts as [Concrete, Concrete];
  const all = (nodes: Concrete[], as?: Name["use"]): Expression[] => nodes.map((part) => expression(text, part, as));
  if (node.kind === "identifier") return name(text, node, use);
  // The parser's recovery from an error can leave any node without its parts.
  if (
    !first &&
    !/string|integer|float|true|false|none|ellipsis|yield|slice/.test(node.kind) &&
    !COLLECTIONS[node.kind]
  ) {
    return { kind: "expression", start, end, children: [] };
  }

  switch (node.kind) {
    case "attribute":
    case "member_type": {
      const object = expression(text, first);
      return { kind: "member", start, end, object, name: text.slice(second.start, second.end), children: [object] };
    }
    case "call": {
      const callee = expression(text, first);
      const args = all(second.kind === "argument_list" ? second.children : [second]);
      return { kind: "call", start, end, callee, args, children: [callee, ...args] };
    }
    case "keyword_argument":
      return { kind: "keyword", start, end, name: text.slice(first.start, first.end), children: all([second]) };
    case "subscript": {
      const children = all(parts);
      return { kind: "index", start, end, object: children[0] as Expression, keys: children.slice(1), children };
    }
    case "string":
    case "concatenated_string": {
      const spelt = text.slice(start, end);
      const type = /^r?b/i.test(spelt) ? "bytes" : /^r?t/i.test(spelt) ? undefined : "str";
      return { kind: "literal", start, end, type, text: spelt, children: all(interpolated(node)) };
    }
    case "integer":
    case "float":
    case "true":
    case "false":
    case "none":
    case "ellipsis": {
      const spelt = text.slice(start, end);
      const type = /j$/i.test(spelt) ? undefined : LITERALS[node.kind];
      return { kind: "literal", start, end, type, text: spelt, children: [] };
    }
    case "not_operator": {
      const operand = expression(text, first);
      return { kind: "not", start, end, operand, children: [operand] };
    }
    case "boolean_operator": {
      const operator = between(text, first.end, second.start) === "or" ? "or" : "and";
      const operands = all(parts).flatMap((operand) =>
        operand.kind === "logical" && operand.operator === operator ? operand.operands : [operand],
      );
      return { kind: "logical", start, end, operator, operands, children: operands };
    }
    case "comparison_operator": {
      const operators = parts.slice(1).map((part, index) => between(text, (parts[index] as Concrete).end, part.start));
      const operands = all(parts);
      return { kind: "compare", start, end, operators, operands, children: operands };
    }
    case "conditional_expression":
      return { kind: "conditional", start, end, children: all([second, first, ...parts.slice(2)]) };
    case "parenthesized_expression": {
      const inner = expression(text, first, use);
      return { kind: "group", start, end, inner, children: [inner] };
    }
    case "named_expression":
      return { kind: "bind", start, end, children: [expression(text, second), name(text, first, "write")] };
    case "as_pattern":
      return { kind: "expression", start, end, children: [expression(text, first), ...all(parts.slice(1), "write")] };
    case "type":
    case "with_item":
    case "decorator":
    case "as_pattern_target":
      return expression(text, first, use);
    case "list_splat":
    case "list_splat_pattern":
    case "dictionary_splat":
      return { kind: "spread", start, end, children: all(parts, use) };
    case "slice":
      return { kind: "slice", start, end, children: all(parts) };
    case "yield":
    case "await":
      return { kind: "suspend", start, end, form: node.kind, children: all(parts) };
    case "lambda": {
      const listed = first.kind === "lambda_parameters" ? parameters(text, first) : [];
      const head = listed.flatMap(({ fallback }) => fallback ?? []);
      const body = expression(text, parts.at(-1) as Concrete);
      const children = [...head, ...listed.map((each) => each.name), body];
      return { kind: "lambda", start, end, head, parameters: listed, body, children };
    }
  }

  const collection = COLLECTIONS[node.kind];
  if (collection) return { kind: "collection", start, end, type: collection, children: all(parts, use) };
  const type = COMPREHENSIONS[node.kind];
  if (!type) return { kind: "expression", start, end, children: all(parts) };
  const clauses = parts.slice(1).map((part) => clause(text, part));
  return { kind: "comprehension", start, end, type, clauses, children: [...clauses, expression(text, first)] };
}

export function name(text: string, { start, end }: Range, use: Name["use"]): Name {
  // Python takes `ﬁ` and `fi` for one name.
  return { kind: "name", start, end, name: text.slice(start, end).normalize("NFKC"), use, children: [] };
}

export function parameters(text: string, list: Concrete): Parameter[] {
  return list.children.flatMap((node) => {
    const spelt = firstIdentifier(node);
    if (!spelt) return [];
    const annotation = node.children.find(({ kind }) => kind === "type");
    const fallback = node.kind.includes("default") ? node.children.at(-1) : undefined;
    return {
      name: name(text, spelt, "write"),
      annotation: annotation && expression(text, annotation),
      fallback: fallback && expression(text, fallback),
      isRest: text[node.start] === "*",
    };
  });
}

export function firstIdentifier(node: Concrete | undefined): Concrete | undefined {
  return !node || node.kind === "identifier" ? node : firstIdentifier(node.children[0]);
}

/** Lowers a `case` pattern to the names that it reads and captures. */
export function pattern(text: string, node: Concrete): Expression {
  const { start, end, children: parts } = node;
  if (node.kind === "identifier") return name(text, node, "write");
  if (node.kind === "dotted_name") return name(text, parts[0] as Concrete, parts.length > 1 ? "read" : "write");
  if (node.kind.endsWith("string")) return expression(text, node);
  const isLed = node.kind === "class_pattern" || node.kind === "keyword_pattern";
  const children: Node[] = parts.slice(isLed ? 1 : 0).map((part) => pattern(text, part));
  if (node.kind === "class_pattern") children.unshift(name(text, firstIdentifier(node) ?? node, "read"));
  return { kind: "expression", start, end, children };
}

/** The keywords or operator between two nodes. */
export function between(text: string, start: number, end: number): string {
  return text
    .slice(start, end)
    .replace(/(#.*|[\s\\])+/g, " ")
    .trim();
}

function clause(text: string, { kind, start, end, children: parts }: Concrete): Clause {
  const head = expression(text, parts.at(-1) ?? { kind: "ERROR", start, end, children: [] });
  if (kind !== "for_in_clause") return { kind: "clause", start, end, head, children: [head] };
  const target = expression(text, parts[0] as Concrete, "write");
  return { kind: "clause", start, end, target, head, children: [head, target] };
}

function interpolated({ kind, children }: Concrete): Concrete[] {
  const holdsCode = kind === "interpolation" || kind === "format_expression";
  return children.flatMap((child, index) => (holdsCode && index === 0 ? [child] : interpolated(child)));
}
