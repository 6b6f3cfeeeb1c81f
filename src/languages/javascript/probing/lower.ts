import type { Py } from "../../probing/usage/tree.ts";
import { bare, child, childrenOf, dotted, type Es, idOf, isClass, isFunction, keyOf, list } from "./estree.ts";
import { builtinMethod, globalCall } from "./lower-calls.ts";
import { assign, call, constant, isNothing, method, named, orElse, property } from "./usage-nodes.ts";

const ARITHMETIC: Record<string, string> = {
  "+": "Add",
  "-": "Sub",
  "*": "Mult",
  "/": "Div",
  "%": "FloorDiv",
  "**": "Pow",
};
const TYPES: Record<string, string> = {
  string: "str",
  number: "float",
  boolean: "bool",
  function: "callable",
  object: "dict",
};
const UNKNOWN: Py = { type: "Unknown" };

/** A module as a usage tree. It keeps only what tells how values are used, and is never run. */
export function lower(program: Es): Py {
  const body = list(program, "body").flatMap((node) => child(node, "declaration") ?? node);
  return { type: "Module", body: [assign(named("exports"), UNKNOWN), ...withPrototypes(body)] };
}

/** A constructor function and what is assigned to its prototype make a class. */
function withPrototypes(body: Es[]): Py[] {
  const memberOf = (node: Es): string[] =>
    /^(\w+)\.prototype\.(\w+)$/.exec(dotted(child(node, "expression", "left")) ?? "")?.slice(1) ?? [];
  const isMethod = (node: Es): boolean => memberOf(node).length > 0 && isFunction(child(node, "expression", "right"));
  return body.flatMap((node) => {
    const name = node.type === "FunctionDeclaration" ? child(node, "id")?.name : undefined;
    const methods = body.filter((other) => name && isMethod(other) && memberOf(other)[0] === name);
    if (methods.length === 0) return isMethod(node) ? [] : statement(node);
    const members = methods.map((other) =>
      definition(child(other, "expression", "right") as Es, `$${memberOf(other)[1]}`, true),
    );
    return [{ type: "ClassDef", name, body: [definition(node, "__init__", true), ...members] }];
  });
}

function block(node: Es | undefined): Py[] {
  return node?.type === "BlockStatement" ? withPrototypes(list(node, "body")) : node ? statement(node) : [];
}

function statement(node: Es): Py[] {
  const part = (field: string): Py => expression(child(node, field));
  const body = (field = "body"): Py[] => block(child(node, field));
  if (isClass(node)) return [classOf(node)];
  switch (node.type) {
    case "FunctionDeclaration":
      return node.body ? [definition(node, child(node, "id")?.name ?? "default")] : [];
    case "VariableDeclaration":
      return list(node, "declarations").flatMap((declarator) => {
        const value = child(declarator, "init");
        return dotted(child(value, "callee")) === "require" ? [] : bind(child(declarator, "id"), expression(value));
      });
    case "ExpressionStatement":
      return effect(child(node, "expression"));
    case "ReturnStatement":
      return [{ type: "Return", value: part("argument") }];
    case "IfStatement":
      return [{ type: "If", test: part("test"), body: body("consequent"), orelse: body("alternate") }];
    case "ForStatement":
    case "WhileStatement":
    case "DoWhileStatement":
      return [
        ...body("init"),
        { type: "While", test: part("test"), body: [...body(), ...effect(child(node, "update"))] },
      ];
    case "ForOfStatement":
    case "ForInStatement": {
      const target = child(list(child(node, "left"), "declarations")[0], "id") ?? child(node, "left");
      const iter = node.type === "ForInStatement" ? method(part("right"), "keys") : part("right");
      const item = named(`item${node.start}`);
      return [{ type: "For", target: item, iter, body: [...bind(target, item), ...body()] }];
    }
    case "SwitchStatement":
      return list(node, "cases").map((each) => ({
        type: "If",
        test: {
          type: "Compare",
          left: part("discriminant"),
          ops: ["Eq"],
          comparators: [each.test ? expression(child(each, "test")) : UNKNOWN],
        },
        body: list(each, "consequent").flatMap(block),
      }));
    case "TryStatement":
      return [
        {
          type: "Try",
          body: body("block"),
          handlers: [{ type: "ExceptHandler", body: block(child(node, "handler", "body")) }],
          finalbody: body("finalizer"),
        },
      ];
    case "BlockStatement":
      return block(node);
    case "LabeledStatement":
      return body();
    case "ThrowStatement":
      return [{ type: "Raise", exc: part("argument") }];
    default:
      return /Expression$/.test(node.type) ? effect(node) : [];
  }
}

function effect(node: Es | undefined): Py[] {
  if (node?.type === "UpdateExpression")
    return [{ type: "AugAssign", op: "Add", target: expression(child(node, "argument")), value: constant(1) }];
  if (node?.type !== "AssignmentExpression") return [{ type: "Expr", value: expression(node) }];
  const [left, value] = [child(node, "left"), expression(child(node, "right"))];
  const op = ARITHMETIC[node.operator?.slice(0, -1) ?? ""];
  return op && value.type !== "JoinedStr"
    ? [{ type: "AugAssign", op, target: expression(left), value }]
    : bind(left, value);
}

/** Assigns to a name, a member or a pattern. */
function bind(target: Es | undefined, value: Py): Py[] {
  if (target?.type === "AssignmentPattern")
    return bind(child(target, "left"), orElse(value, expression(child(target, "right"))));
  if (target?.type === "RestElement") return bind(child(target, "argument"), value);
  if (target?.type !== "ObjectPattern" && target?.type !== "ArrayPattern")
    return target ? [assign(expression(target), value)] : [];
  const whole = named(`whole${target.start}`);
  const parts = [
    ...list(target, "properties").map((each) =>
      bind(
        each.type === "RestElement" ? each : child(each, "value"),
        each.type === "RestElement" ? UNKNOWN : property(whole, keyOf(each) ?? ""),
      ),
    ),
    ...((target.elements as (Es | null)[] | undefined) ?? []).map((each, index) =>
      bind(
        each ?? undefined,
        each?.type === "RestElement" ? whole : { type: "Subscript", ctx: "Load", value: whole, slice: constant(index) },
      ),
    ),
  ];
  return [assign(whole, value), ...parts.flat()];
}

/** The name under which a parameter is known, even if it is a pattern. */
export function parameterName(parameter: Es, index: number): string {
  const inner = child(parameter, "parameter") ?? child(parameter, "left") ?? child(parameter, "argument");
  return inner
    ? parameterName(inner, index)
    : (parameter.name ?? `${parameter.type === "ObjectPattern" ? "options" : "items"}${index || ""}`);
}

function definition(node: Es, name: string | undefined, isMethod = false): Py {
  const parameters = list(node, "params").filter((parameter) => parameter.name !== "this");
  const opening = parameters.flatMap((parameter, index) => {
    const own = named(parameterName(parameter, index));
    if (parameter.type === "TSParameterProperty") return [assign(property(named("self"), own.id ?? ""), own)];
    const [pattern = parameter, fallback] = [child(parameter, "left"), child(parameter, "right")];
    const compared =
      fallback?.type === "Literal"
        ? [{ type: "Expr", value: { type: "Compare", left: own, ops: ["Eq"], comparators: [expression(fallback)] } }]
        : [];
    return [...compared, ...(/^(Object|Array)Pattern$/.test(pattern.type) ? bind(pattern, own) : [])];
  });
  const code = child(node, "body");
  const args = [...(isMethod ? ["self"] : []), ...parameters.map(parameterName)].map((arg) => ({ type: "arg", arg }));
  const body = [
    ...opening,
    ...(code?.type === "BlockStatement" ? block(code) : [{ type: "Return", value: expression(code) }]),
  ];
  return {
    type: name ? "FunctionDef" : "Lambda",
    name,
    line: idOf(node),
    parameters: { type: "arguments", args },
    body,
  };
}

function classOf(node: Es): Py {
  const members = list(child(node, "body"), "body").flatMap((member) => {
    const [value, name] = [child(member, "value"), `$${keyOf(member)}`];
    if (!isFunction(value)) return value ? [assign(named(name), expression(value))] : [];
    const made = definition(value as Es, member.kind === "constructor" ? "__init__" : name, true);
    return [member.kind === "get" ? { ...made, decorator_list: [named("property")] } : made];
  });
  return {
    type: "ClassDef",
    name: child(node, "id")?.name ?? "default",
    bases: node.superClass ? [expression(child(node, "superClass"))] : [],
    body: members,
  };
}

function expression(wrapped: Es | undefined): Py {
  const node = bare(wrapped);
  if (!node) return constant(undefined);
  if (isFunction(node)) return definition(node, undefined);
  const part = (field: string): Py => expression(child(node, field));
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? constant(undefined) : named(node.name ?? "");
    case "ThisExpression":
      return named("self");
    case "Literal":
      return node.regex ? UNKNOWN : constant(node.value);
    case "TemplateLiteral":
      return joined(list(node, "expressions"));
    case "ArrayExpression":
      return { type: "List", elts: list(node, "elements").map(expression) };
    case "ObjectExpression": {
      const entries = list(node, "properties");
      return {
        type: "Dict",
        keys: entries.map((entry) =>
          entry.key ? (keyOf(entry) ? constant(keyOf(entry)) : expression(child(entry, "key"))) : null,
        ),
        values: entries.map((entry) => expression(child(entry, "value") ?? child(entry, "argument"))),
      };
    }
    case "SpreadElement":
      return { type: "Starred", value: part("argument") };
    case "MemberExpression":
      return member(node);
    case "CallExpression":
    case "NewExpression":
      return invocation(node);
    case "AwaitExpression":
      return { type: "Await", value: part("argument") };
    case "YieldExpression":
      return { type: "Yield", value: part("argument") };
    case "ConditionalExpression":
      return { type: "IfExp", test: part("test"), left: part("consequent"), right: part("alternate") };
    case "LogicalExpression":
      return node.operator === "??"
        ? orElse(part("left"), part("right"))
        : { type: "BoolOp", op: node.operator === "&&" ? "And" : "Or", values: [part("left"), part("right")] };
    case "UnaryExpression":
      return /^[!-]$/.test(node.operator ?? "")
        ? { type: "UnaryOp", op: node.operator === "!" ? "Not" : "USub", operand: part("argument") }
        : { type: "Unknown", value: part("argument") };
    case "BinaryExpression":
      return binary(node);
    case "AssignmentExpression":
      return { type: "NamedExpr", target: part("left"), value: part("right") };
    default:
      return { type: "Unknown", values: childrenOf(node).map(([, inner]) => expression(inner)) };
  }
}

function member(node: Es): Py {
  if (dotted(node) === "module.exports") return named("exports");
  const [on, key] = [expression(child(node, "object")), keyOf(node)];
  const found =
    key === "length"
      ? call(named("len"), [on])
      : key === undefined
        ? { type: "Subscript", ctx: "Load", value: on, slice: expression(child(node, "property")) }
        : property(on, key);
  return node.optional ? { type: "IfExp", test: isNothing(on), left: constant(undefined), right: found } : found;
}

function invocation(node: Es): Py {
  const [callee, args] = [bare(child(node, "callee")), list(node, "arguments").map(expression)];
  const name = dotted(callee) ?? "";
  if (/^Math\.(min|max)\.apply$/.test(name)) return call(named("sum"), args.slice(1));
  if (/hasOwnProperty\.call$|^Object\.hasOwn$/.test(name) && args[0] && args[1])
    return { type: "Subscript", ctx: "Load", value: args[0], slice: args[1] };
  const isOwn = /^(this|self|that|exports)\.\w+$/.test(name);
  const known =
    globalCall(name, args) ??
    (callee?.type === "MemberExpression" && !isOwn
      ? builtinMethod(expression(child(callee, "object")), keyOf(callee) ?? "", args)
      : undefined);
  return known ?? call(expression(callee), args);
}

function binary(node: Es): Py {
  const [left, right, operator = ""] = [bare(child(node, "left")), bare(child(node, "right")), node.operator];
  if (left?.operator === "typeof") {
    const [value, type] = [expression(child(left, "argument")), TYPES[String(right?.value)]];
    return type ? call(named("isinstance"), [value, named(type)]) : isNothing(value);
  }
  if (operator === "instanceof")
    return call(named("isinstance"), [
      expression(left),
      dotted(right) === "Date" ? named("datetime") : expression(right),
    ]);
  if (operator === "in") return { type: "Subscript", ctx: "Load", value: expression(right), slice: expression(left) };
  if (/^([<>]=?|[!=]==?)$/.test(operator))
    return {
      type: "Compare",
      left: expression(left),
      ops: [/^[<>]/.test(operator) ? "Lt" : "Eq"],
      comparators: [expression(right)],
    };
  // Anything may be added to a string.
  if (isConcatenation(node)) return joined([left as Es, right as Es]);
  return { type: "BinOp", op: ARITHMETIC[operator] ?? "RShift", left: expression(left), right: expression(right) };
}

function isConcatenation(node: Es | undefined): boolean {
  if (node?.type === "TemplateLiteral" || typeof node?.value === "string") return true;
  return node?.operator === "+" && (isConcatenation(child(node, "left")) || isConcatenation(child(node, "right")));
}

function joined(parts: Es[]): Py {
  return { type: "JoinedStr", values: parts.map((part) => ({ type: "FormattedValue", value: expression(part) })) };
}
