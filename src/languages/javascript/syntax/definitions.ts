import type { ClassNode, Expression, FunctionNode, Name, Parameter, Statement } from "../../syntax/tree.ts";
import { findAll } from "../../syntax/walk.ts";
import { child, type Es, keyOf, list } from "../probing/estree.ts";
import { blockOf } from "./blocks.ts";
import { expression, name, pattern } from "./expressions.ts";
import type { Lowering } from "./statements.ts";

interface Setting {
  form: NonNullable<FunctionNode["form"]>;
  label?: string;
}

export function functionOf(node: Es, lowering: Lowering, { form, label }: Setting): FunctionNode {
  const { start, end } = node;
  const id = child(node, "id");
  const bound = id && name(id, "write", form === "declaration" ? "function" : "const");
  const { head, parameters } = signatureOf(node, lowering);
  const body = lowering.block(child(node, "body") as Es, start);
  const own = form === "declaration" ? bound : undefined;
  // An expression's own name is seen only inside it.
  if (bound && !own) head.unshift(bound);
  const called = own ?? unbound(label ?? bound?.name ?? (form === "declaration" ? "default" : ""), start);
  const traits = { isAsync: node.async === true, typeParameters: [], form };
  const children = [...(own ? [own] : []), ...head, body];
  return { kind: "function", start, end, name: called, head, parameters, body, ...traits, children };
}

/** A function or a class that stands as a value. */
export function definitionOf(node: Es, lowering: Lowering, label?: string): Expression {
  if (node.expression === true) return lambdaOf(node, lowering);
  const form = node.type === "FunctionExpression" ? "expression" : "arrow";
  const inner =
    node.type === "ClassExpression" ? classOf(node, lowering, label) : functionOf(node, lowering, { form, label });
  return { kind: "expression", start: node.start, end: node.end, operator: "=>", type: "object", children: [inner] };
}

/** An arrow whose body is one expression. */
function lambdaOf(node: Es, lowering: Lowering): Expression {
  const { head, parameters } = signatureOf(node, lowering);
  const body = expression(child(node, "body") as Es, lowering);
  return { kind: "lambda", start: node.start, end: node.end, head, parameters, body, children: [...head, body] };
}

export function classOf(node: Es, lowering: Lowering, label?: string): ClassNode {
  const { start, end } = node;
  const [id, inside] = [child(node, "id"), child(node, "body") as Es];
  const bound = id && name(id, "write", "let");
  const own = node.type === "ClassDeclaration" ? bound : undefined;
  const members = list(inside, "body");
  const outer = [node, ...members].flatMap((each) => [
    ...list(each, "decorators"),
    ...(each.computed ? [each.key as Es] : []),
    ...(each.superClass ? [each.superClass as Es] : []),
  ]);
  const head = [...(bound && !own ? [bound] : []), ...outer.map((each) => expression(each, lowering))];
  const statements = members.map((member) => memberOf(member, lowering));
  const body = blockOf({ start, end: inside.start + 1 }, statements, { close: end });
  const called = own ?? unbound(label ?? bound?.name ?? "default", start);
  const children = [...(own ? [own] : []), ...head, body];
  return { kind: "class", start, end, name: called, head, typeParameters: [], body, children };
}

function memberOf(member: Es, lowering: Lowering): Statement {
  const { start, end } = member;
  const [value, label] = [child(member, "value"), keyOf(member) ?? "member"];
  if (member.type === "MethodDefinition" && value?.body) {
    const method = functionOf(value, lowering, { form: "method", label });
    method.body.header.start = (member.key as Es).start;
    return { ...method, start, end };
  }
  const runsLater = member.type === "StaticBlock" ? list(member, "body") : undefined;
  if (runsLater) {
    const body = blockOf({ start, end: lowering.text.indexOf("{", start) + 1 }, lowering.statements(runsLater), {
      close: end,
    });
    const signature = { head: [], parameters: [], typeParameters: [], isAsync: false };
    return {
      kind: "function",
      start,
      end,
      name: unbound("static", start),
      body,
      children: [body],
      ...signature,
      form: "method",
    };
  }
  const isField = value && !/Method/.test(member.type);
  return { kind: "statement", start, end, children: isField ? [expression(value, lowering, label)] : [] };
}

/** The head holds the parameters' patterns, with their defaults. */
function signatureOf(node: Es, lowering: Lowering): { head: Expression[]; parameters: Parameter[] } {
  const listed = list(node, "params").filter((each) => each.name !== "this");
  const head = listed.map((each) => pattern(each, lowering, "write", "parameter"));
  const parameters = head.flatMap((each) =>
    findAll(each, "name")
      .filter(({ declares }) => declares === "parameter")
      .map((own) => ({ name: own, isRest: each.kind === "spread" })),
  );
  return { head, parameters };
}

function unbound(spelt: string, at: number): Name {
  return { kind: "name", start: at, end: at, name: spelt, use: "declare", children: [] };
}
