import type { Py } from "../../probing/usage/tree.ts";
import { argumentsUse, parameterName, parametersIn } from "./declarations.ts";
import {
  bare,
  COMPARISONS,
  child,
  childrenOf,
  descendants,
  dotted,
  type Es,
  idOf,
  isClass,
  isFunction,
  keyOf,
  list,
} from "./estree.ts";
import { builtinMethod, globalCall } from "./lower-calls.ts";
import { noteTypeVariables, type TypeTest, typeTestOf } from "./lower-tests.ts";
import {
  assign,
  attribute,
  call,
  constant,
  isNothing,
  method,
  named,
  orElse,
  presence,
  property,
} from "./usage-nodes.ts";

const ARITHMETIC: Record<string, string> = {
  "+": "Add",
  "-": "Sub",
  "*": "Mult",
  "/": "Div",
  "%": "FloorDiv",
  "**": "Pow",
};
const UNKNOWN: Py = { type: "Unknown" };

/** A module as a usage tree. It keeps only what tells how values are used, and is never run. */
export function lower(program: Es): Py {
  noteTypeVariables(program);
  const body = list(program, "body").flatMap((node) => child(node, "declaration") ?? node);
  return { type: "Module", body: [assign(named("exports"), UNKNOWN), ...withPrototypes(body)] };
}

/** A constructor function and what is assigned to its prototype make a class. */
function withPrototypes(body: Es[]): Py[] {
  const memberOf = (node: Es): string[] =>
    /^([^.]+)\.prototype\.([^.]+)$/.exec(dotted(child(node, "expression", "left")) ?? "")?.slice(1) ?? [];
  const isMethod = (node: Es): boolean => memberOf(node).length > 0 && isFunction(child(node, "expression", "right"));
  const isHoisted = ({ type }: Es): number => Number(type === "FunctionDeclaration");
  return body
    .toSorted((one, other) => isHoisted(other) - isHoisted(one))
    .flatMap((node) => {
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
      return conditional(node);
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
      return [{ type: node.await ? "AsyncFor" : "For", target: item, iter, body: [...bind(target, item), ...body()] }];
    }
    case "SwitchStatement":
      return list(node, "cases").map((each) => ({
        type: "If",
        test: each.test
          ? expression({
              ...each,
              type: "BinaryExpression",
              operator: "===",
              left: node.discriminant,
              right: each.test,
            })
          : UNKNOWN,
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

function conditional(node: Es): Py[] {
  const [test, body, orelse] = [child(node, "test"), block(child(node, "consequent")), block(child(node, "alternate"))];
  const tests = operandsOf(test).flatMap((each) => typeTestOf(each) ?? []);
  const checked = body.at(-1)?.type === "Raise" ? tests.filter(({ type, isNegated }) => type && isNegated) : [];
  const notes = checked.map(({ value }): Py => ({ type: "Expr", value: attribute(expression(value), "__checked") }));
  const whole = typeTestOf(test);
  if (whole?.isNegated)
    return [...notes, { type: "If", test: asked({ ...whole, isNegated: false }), body: orelse, orelse: body }];
  return [...notes, { type: "If", test: expression(test), body, orelse }];
}

function operandsOf(node: Es | undefined, operator = /&&|\|\|/): (Es | undefined)[] {
  const isChain = node?.type === "LogicalExpression" && operator.test(node.operator ?? "");
  return isChain ? [child(node, "left"), child(node, "right")].flatMap((side) => operandsOf(side, operator)) : [node];
}

/** In `(options && options.unit) || ""`, the first operand stands for the member. */
function operand(node: Es | undefined): Py {
  const last = node?.operator === "&&" ? child(node, "right") : undefined;
  return dotted(last) ? { type: "IfExp", test: expression(node), left: expression(last) } : expression(node);
}

function asked({ value, type, isNegated }: TypeTest): Py {
  const test = type ? call(named("isinstance"), [expression(value), named(type)]) : isNothing(expression(value));
  return isNegated ? { type: "UnaryOp", op: "Not", operand: test } : test;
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

function definition(node: Es, name: string | undefined, isMethod = false): Py {
  const parameters = parametersIn(node);
  const opening = parameters.flatMap((parameter, index) => {
    const own = named(parameterName(parameter, index));
    if (parameter.type === "TSParameterProperty") return [assign(property(named("self"), own.id ?? ""), own)];
    const [pattern = parameter, fallback] = [child(parameter, "left"), child(parameter, "right")];
    const compared =
      fallback?.type === "Literal"
        ? [{ type: "Expr", value: { type: "Compare", left: own, ops: ["Eq"], comparators: [expression(fallback)] } }]
        : fallback?.type === "ObjectExpression"
          ? [{ type: "Expr", value: orElse(own, expression(fallback)) }]
          : [];
    return [...compared, ...(/^(Object|Array)Pattern$/.test(pattern.type) ? bind(pattern, own) : [])];
  });
  const code = child(node, "body");
  const names = [
    ...(isMethod ? ["self"] : []),
    ...parameters.map(parameterName),
    ...(argumentsUse(node) ? ["arguments"] : []),
  ];
  const args = names.map((arg) => ({ type: "arg", arg }));
  const body = [
    ...outerVariables(node, names),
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

/** Assigning to a variable of an outer function does not make a new one. */
function outerVariables(node: Es, parameters: string[]): Py[] {
  const parts = descendants(node);
  const own = new Set([...parameters, ...parts.map((part) => child(part, "id")?.name)]);
  const assigned = parts.flatMap((part) =>
    part.type === "AssignmentExpression" ? (child(part, "left")?.name ?? []) : [],
  );
  const identifiers = assigned.filter((name) => !own.has(name));
  return identifiers.length > 0 ? [{ type: "Nonlocal", identifiers }] : [];
}

function classOf(node: Es): Py {
  const members = list(child(node, "body"), "body").flatMap((member) => {
    const [value, name] = [child(member, "value"), `$${keyOf(member)}`];
    if (!isFunction(value)) return value ? [assign(named(name), expression(value))] : [];
    const made = definition(value as Es, member.kind === "constructor" ? "__init__" : name, true);
    const decorator = member.kind === "get" ? "property" : member.kind === "set" && "value.setter";
    return [decorator ? { ...made, decorator_list: [named(decorator)] } : made];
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
  const test = typeTestOf(node);
  if (test) return asked(test);
  switch (node.type) {
    case "Identifier":
      return node.name === "undefined" ? constant(undefined) : named(node.name ?? "");
    case "ThisExpression":
      return named("self");
    case "Literal":
      if (node.bigint) return { type: "IfExp", left: constant(Number(node.value)), right: call(named("BigInt"), []) };
      return node.regex ? UNKNOWN : constant(node.value);
    case "TemplateLiteral":
      return joined(list(node, "expressions"));
    case "ArrayExpression":
      return { type: "List", elts: list(node, "elements").map(expression) };
    case "ObjectExpression": {
      const entries = list(node, "properties");
      return {
        type: "Dict",
        attributePrefix: "$",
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
        : {
            type: "BoolOp",
            op: node.operator === "&&" ? "And" : "Or",
            values: operandsOf(node, node.operator === "&&" ? /&&/ : /\|\|/).map(operand),
          };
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
  if (/has(Own\w*)?\.call$|^Object\.hasOwn$/.test(name) && args[0] && args[1]) return presence(args[0], args[1]);
  if (/(^|\.)slice\.call$/.test(name) && args[0]) return call(named("list"), [args[0]]);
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
  if (operator === "in") return presence(expression(right), expression(left));
  if (COMPARISONS.test(operator))
    return {
      type: "Compare",
      left: expression(left),
      ops: [/^[<>]/.test(operator) ? "Lt" : "Eq"],
      comparators: [expression(right)],
    };
  // Anything may be added to a string.
  if (isConcatenation(node)) return joined([left as Es, right as Es]);
  // Both sides must be BigInts if one is, and a sum is what makes its sides of one kind.
  const op = left?.bigint || right?.bigint ? "Add" : (ARITHMETIC[operator] ?? "RShift");
  return { type: "BinOp", op, left: expression(left), right: expression(right) };
}

function isConcatenation(node: Es | undefined): boolean {
  if (node?.type === "TemplateLiteral" || typeof node?.value === "string") return true;
  return node?.operator === "+" && (isConcatenation(child(node, "left")) || isConcatenation(child(node, "right")));
}

function joined(parts: Es[]): Py {
  return { type: "JoinedStr", values: parts.map((part) => ({ type: "FormattedValue", value: expression(part) })) };
}
