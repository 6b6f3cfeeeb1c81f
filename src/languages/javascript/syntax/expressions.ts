import type { Expression, Name, ValueType } from "../../syntax/tree.ts";
import { child, childrenOf, dotted, type Es, keyOf, list } from "../probing/estree.ts";
import type { Lowering } from "./statements.ts";

const COMPARISONS = /^([!=]==?|[<>]=?|in|instanceof)$/;
/** Names that each function but an arrow has of its own. */
const IMPLICIT: Record<string, string> = { ThisExpression: "this", Super: "super" };

/** `label` is what a function with no name of its own would be called here. */
export function expression(node: Es, lowering: Lowering, label?: string): Expression {
  const { start, end, operator = "" } = node;
  const part = (field: string, inner?: string): Expression => expression(child(node, field) as Es, lowering, inner);
  const all = (field: string): Expression[] => list(node, field).map((each) => expression(each, lowering));
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? literal(node, lowering, "none", []) : name(node, "read");
    case "ThisExpression":
    case "Super":
      return name({ ...node, name: IMPLICIT[node.type] }, "read");
    case "MetaProperty":
      return name({ ...node, name: lowering.text.slice(start, end) }, "read");
    case "Literal":
      return literal(node, lowering, typeOfLiteral(node), []);
    case "TemplateLiteral":
      return literal(node, lowering, "str", all("expressions"));
    case "ParenthesizedExpression": {
      const inner = part("expression", label);
      return { kind: "group", start, end, inner, children: [inner] };
    }
    case "ChainExpression":
      return part("expression");
    case "ArrayExpression":
      return { kind: "collection", start, end, type: "list", children: all("elements") };
    case "ObjectExpression":
      return { kind: "collection", start, end, type: "dict", children: all("properties") };
    case "Property": {
      const key = node.computed ? [part("key")] : [];
      const value = part("value", keyOf(node));
      return { kind: "keyword", start, end, name: keyOf(node) ?? "", children: [...key, value] };
    }
    case "SpreadElement":
      return { kind: "spread", start, end, children: [part("argument")] };
    case "MemberExpression": {
      const [object, isOptional] = [part("object"), node.optional];
      if (!node.computed) {
        const property = child(node, "property") as Es;
        const spelt = lowering.text.slice(property.start, property.end);
        return { kind: "member", start, end, object, name: spelt, isOptional, children: [object] };
      }
      const keys = [part("property")];
      return { kind: "index", start, end, object, keys, isOptional, children: [object, ...keys] };
    }
    case "CallExpression":
    case "NewExpression": {
      const [callee, args, isNew] = [part("callee"), all("arguments"), node.type === "NewExpression"];
      return { kind: "call", start, end, callee, args, isNew, isOptional: node.optional, children: [callee, ...args] };
    }
    case "UnaryExpression": {
      const operand = part("argument");
      if (operator === "!") return { kind: "not", start, end, operand, children: [operand] };
      if (operator === "-" && operand.kind === "literal" && /^(int|float)$/.test(operand.type ?? ""))
        return literal(node, lowering, operand.text === "0" ? "float" : operand.type, []);
      if (operator === "delete" && operand.kind === "name") operand.use = "delete";
      const type = ({ typeof: "str", void: "none", delete: "bool" } as const)[operator as "void"] ?? "number";
      return { kind: "expression", start, end, operator, type, children: [operand] };
    }
    case "BinaryExpression": {
      const children = [part("left"), part("right")];
      if (COMPARISONS.test(operator))
        return { kind: "compare", start, end, operators: [operator], operands: children, children };
      const isText = children.some((each) => "type" in each && each.type === "str");
      const type = operator !== "+" ? "number" : isText ? "str" : "primitive";
      return { kind: "expression", start, end, operator, type, children };
    }
    case "LogicalExpression": {
      const [left, right] = [part("left"), part("right", label)];
      const word = operator === "&&" ? "and" : operator === "||" ? "or" : undefined;
      if (!word) return { kind: "expression", start, end, operator, children: [left, right] };
      const operands = [...(left.kind === "logical" && left.operator === word ? left.operands : [left]), right];
      return { kind: "logical", start, end, operator: word, operands, children: operands };
    }
    case "ConditionalExpression":
      return {
        kind: "conditional",
        start,
        end,
        children: [part("test"), part("consequent", label), part("alternate", label)],
      };
    case "AssignmentExpression": {
      const left = child(node, "left") as Es;
      const target = pattern(left, lowering, operator === "=" ? "write" : "update");
      const value = part("right", nameGivenBy(left) ?? label);
      // A variable is set after its value has run, but `a[i] = v` reads `a` and `i` first.
      const isLate = operator === "=" && target.kind !== "member" && target.kind !== "index";
      return { kind: "bind", start, end, children: isLate ? [value, target] : [target, value] };
    }
    case "UpdateExpression":
      return { kind: "bind", start, end, children: [pattern(child(node, "argument") as Es, lowering, "update")] };
    case "SequenceExpression":
      return { kind: "expression", start, end, operator: ",", children: all("expressions") };
    case "AwaitExpression":
    case "YieldExpression": {
      const form = node.type === "AwaitExpression" ? "await" : "yield";
      return { kind: "suspend", start, end, form, children: node.argument ? [part("argument")] : [] };
    }
    case "FunctionExpression":
    case "ArrowFunctionExpression":
    case "ClassExpression":
      return lowering.definition(node, label);
    default:
      return { kind: "expression", start, end, operator: node.type, children: partsOf(node, lowering) };
  }
}

/** What is assigned to or declared: a name, a member, or a pattern of them. */
export function pattern(node: Es, lowering: Lowering, use: Name["use"], declares?: Name["declares"]): Expression {
  const { start, end } = node;
  const inner = (field: string): Expression => pattern(child(node, field) as Es, lowering, use, declares);
  const all = (field: string): Expression[] => list(node, field).map((each) => pattern(each, lowering, use, declares));
  switch (node.type) {
    case "Identifier":
      return name(node, use, declares);
    case "ArrayPattern":
      return { kind: "collection", start, end, type: "tuple", children: all("elements") };
    case "ObjectPattern":
      return { kind: "collection", start, end, type: "tuple", children: all("properties") };
    case "Property": {
      const key = node.computed ? [expression(node.key as Es, lowering)] : [];
      return { kind: "keyword", start, end, name: keyOf(node) ?? "", children: [...key, inner("value")] };
    }
    case "AssignmentPattern": {
      const children = [expression(node.right as Es, lowering), inner("left")];
      return { kind: "expression", start, end, operator: "default", children };
    }
    case "RestElement":
      return { kind: "spread", start, end, children: [inner("argument")] };
    case "TSParameterProperty":
      return inner("parameter");
    case "ParenthesizedExpression":
    case "TSAsExpression":
    case "TSNonNullExpression":
    case "TSSatisfiesExpression":
    case "TSTypeAssertion":
      return { kind: "expression", start, end, operator: node.type, children: [inner("expression")] };
    default:
      return expression(node, lowering);
  }
}

export function name(node: Es, use: Name["use"], declares?: Name["declares"]): Name {
  const spelt = node.name ?? "";
  // An identifier's range takes in its type.
  const end = node.typeAnnotation || node.optional ? node.start + spelt.length : node.end;
  return { kind: "name", start: node.start, end, name: spelt, use, declares, children: [] };
}

function literal(node: Es, lowering: Lowering, type: ValueType | undefined, children: Expression[]): Expression {
  const { start, end } = node;
  const text = lowering.text.slice(start, end);
  if (text.includes("\n")) lowering.verbatim.push({ start, end });
  return { kind: "literal", start, end, type, text, children };
}

function typeOfLiteral({ value, regex, bigint }: Es): ValueType {
  if (regex) return "object";
  if (bigint !== undefined) return "number";
  if (typeof value === "number") return Number.isSafeInteger(value) ? "int" : "float";
  return typeof value === "string" ? "str" : typeof value === "boolean" ? "bool" : "none";
}

/** Casts, tagged templates and JSX. A capitalised tag reads a variable. */
function partsOf(node: Es, lowering: Lowering): Expression[] {
  return childrenOf(node).flatMap(([field, inner]) => {
    if (inner.type !== "JSXIdentifier") return expression(inner, lowering);
    const isVariable = field === "object" || (/Element$/.test(node.type) && !/^[a-z]/.test(inner.name ?? ""));
    return isVariable ? name(inner, "read") : [];
  });
}

/** What a reader calls a function that is assigned here: `Queue.prototype.push` is `Queue.push`. */
function nameGivenBy(target: Es): string | undefined {
  const path = dotted(target)?.replace(".prototype.", ".");
  return path === "module.exports" ? undefined : path?.replace(/^(module\.)?exports\.|^this\./, "");
}
