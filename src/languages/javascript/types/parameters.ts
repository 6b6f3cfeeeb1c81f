import type TS from "typescript";
import { wordsIn } from "../../../run/words.ts";
import { type Addition, callsOf, type HelperNode, handedBy } from "./additions.ts";
import { ancestorsOf, nodesIn, ts } from "./compiler.ts";
import { type Speller, union } from "./spell.ts";

export interface Typed {
  /** Absent for `this`. */
  parameter?: TS.ParameterDeclaration;
  type: string;
}

/** A type for each parameter that has none, from what it is given. Undefined if no call shows that. */
export function parameterTypes(helper: HelperNode, calls: TS.CallExpression[], spell: Speller): Typed[] | undefined {
  // A call from within only hands the parameters on.
  const handed = calls.filter((call) => !ancestorsOf(call).includes(helper)).map(handedBy);
  const givenAt = (index: number): TS.Expression[] => handed.flatMap((each) => each[index] ?? []);
  const parameters = helper.parameters.filter(({ name }) => name.getText() !== "this");
  const typed: Typed[] = parameters.flatMap((parameter, index) => {
    if (parameter.type || parameter.initializer || parameter.dotDotDotToken) return [];
    const way = isAssigned(parameter, helper) ? spell.declared : spell.narrowed;
    return { parameter, type: union(givenAt(index + 1).map(way)) };
  });
  const receivers = parameters.length === helper.parameters.length ? givenAt(0) : [];
  // Outside its class, the type `this` goes by the class's name.
  const nameOf = (receiver: TS.Expression): string => {
    const type = spell.checker.getTypeAtLocation(receiver);
    const text = spell.type(type, receiver);
    return text === "this" ? spell.type(spell.checker.getBaseConstraintOfType(type) ?? type, receiver) : text;
  };
  if (receivers.length > 0) typed.unshift({ type: union(receivers.map(nameOf)) });
  return typed.every(({ type }) => type) ? typed : undefined;
}

/** Direct calls, and those of a function that was looked up in a table which holds this one. */
export function callsReaching(addition: Addition, all: Addition[]): TS.CallExpression[] {
  const tables = all.filter(
    (each) => !each.helper && addition.uses.some((use) => ancestorsOf(use).includes(each.node)),
  );
  const lookedUp = tables
    .flatMap(({ uses }) => uses)
    .flatMap((use) => {
      const holder = ts.findAncestor(use, ts.isVariableDeclaration)?.name.getText();
      return nodesIn(ts.findAncestor(use, ts.isBlock) ?? use, ts.isCallExpression).filter(
        ({ expression }) =>
          expression.getText() === holder ||
          (ancestorsOf(use).includes(expression) && expression !== use.parent) ||
          (expression === use.parent && ts.isElementAccessExpression(expression)),
      );
    });
  return [...callsOf(addition), ...lookedUp];
}

/** The callers' type parameters that a helper mentions, in its own text or in these types, but cannot see. */
export function typeParametersFor(
  helper: HelperNode,
  calls: TS.CallExpression[],
  types: string[],
): TS.TypeParameterDeclaration[] {
  const visible = new Set([helper, ...ancestorsOf(helper)].flatMap(typeParametersOf).map(({ name }) => name.text));
  const offered = calls.flatMap((call) => ancestorsOf(call).toReversed()).flatMap(typeParametersOf);
  const byName = new Map(offered.filter(({ name }) => !visible.has(name.text)).map((each) => [each.name.text, each]));
  const inBody = nodesIn(helper, ts.isTypeReferenceNode).map(({ typeName }) => typeName.getText());
  const mentioned = wordsIn([...types, ...inBody].join(" "));
  for (const word of mentioned)
    for (const more of wordsIn(byName.get(word)?.constraint?.getText() ?? "")) mentioned.add(more);
  return [...byName.values()].filter(({ name }) => mentioned.has(name.text));
}

function typeParametersOf(node: TS.Node): readonly TS.TypeParameterDeclaration[] {
  return ts.isFunctionLike(node) || ts.isClassLike(node) ? ts.getEffectiveTypeParameterDeclarations(node) : [];
}

function isAssigned({ name }: TS.ParameterDeclaration, helper: HelperNode): boolean {
  const targets = nodesIn(helper, ts.isBinaryExpression)
    .filter(
      ({ operatorToken: { kind } }) => kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment,
    )
    .map(({ left }) => left)
    .filter((left) => !ts.isPropertyAccessExpression(left) && !ts.isElementAccessExpression(left));
  return targets.some((left) => nodesIn(left, ts.isIdentifier).some(({ text }) => text === name.getText()));
}
