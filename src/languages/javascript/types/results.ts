import type TS from "typescript";
import { type Addition, callsOf, type HelperNode, settled } from "./additions.ts";
import { functionAround, membersOf, nodesIn, ts } from "./compiler.ts";
import { isReadable, type Speller, union } from "./spell.ts";

interface Wanted {
  type: TS.Type;
  text: string;
}

/** What a helper returns, once its parameters are typed. Left to itself, `"open"` would widen to `string`. */
export function resultType(addition: Addition, helper: HelperNode, all: Addition[], spell: Speller): string {
  const { checker } = spell;
  const whole = checker.getSignatureFromDeclaration(helper)?.getReturnType() ?? checker.getVoidType();
  if (helper.asteriskToken) return spell.type(whole, helper);
  const inferred = isAsync(helper) ? (checker.getAwaitedType(whole) ?? whole) : whole;
  const values = returnedBy(helper);
  const isNothing = (type: TS.Type): boolean => Boolean(type.flags & ts.TypeFlags.VoidLike);
  const nothing = membersOf(inferred).some(isNothing) ? ["undefined"] : [];
  const named = values.map((value) => ofVariables(value, addition, spell) ?? "");
  const isNamed = named.length > 0 && !named.includes("");
  const isNumbers = membersOf(inferred).every((each) => each.flags === ts.TypeFlags.NumberLiteral || isNothing(each));
  const plain = spell.type(isNumbers ? checker.getBaseTypeOfLiteralType(inferred) : inferred, helper);
  const own = isNamed ? union([...named, ...nothing]) : plain;

  const wanted = wantedOf(addition, all, spell);
  const fits =
    wanted && membersOf(inferred).every((each) => isNothing(each) || checker.isTypeAssignableTo(each, wanted.type));
  const isClear =
    isReadable(own) && !/\b(any|never)\b/.test(own) && (isNamed || !/[{"']|\b(true|false|import)\b/.test(own));
  const keepsOwn = !wanted || (fits && isClear && values.length > 0);
  const result = keepsOwn ? own : union([wanted.text, ...(values.length > 0 && wanted.text !== "void" ? nothing : [])]);
  return promised(helper, result);
}

/** Known before the parameters are: a helper that returns nothing to callers that want nothing. */
export function emptyResult(addition: Addition, helper: HelperNode): string | undefined {
  const isIgnored = callsOf(addition).every((call) => ts.isExpressionStatement(settled(call).parent));
  return isIgnored && !helper.asteriskToken && returnedBy(helper).length === 0 ? promised(helper, "void") : undefined;
}

/** For a variable, or several that are handed back together. */
function ofVariables(value: TS.Expression, addition: Addition, spell: Speller): string | undefined {
  if (ts.isIdentifier(value)) return spell.narrowed(value);
  if (!callsOf(addition).some(isTakenApart)) return undefined;
  if (ts.isArrayLiteralExpression(value)) return `[${value.elements.map(spell.narrowed).join(", ")}]`;
  const fields = ts.isObjectLiteralExpression(value) ? [...value.properties] : undefined;
  if (!fields?.every(ts.isShorthandPropertyAssignment)) return undefined;
  return `{ ${fields.map(({ name }) => `${name.text}: ${spell.narrowed(name)}`).join("; ")} }`;
}

function isTakenApart(call: TS.CallExpression): boolean {
  const { parent } = settled(call);
  if (ts.isVariableDeclaration(parent)) return !ts.isIdentifier(parent.name);
  return (
    ts.isBinaryExpression(parent) &&
    (ts.isArrayLiteralExpression(parent.left) || ts.isObjectLiteralExpression(parent.left))
  );
}

/** The type that the place of the call asks for. */
function wantedOf(addition: Addition, all: Addition[], spell: Speller): Wanted | undefined {
  const [call] = callsOf(addition).filter((each) => functionAround(each) !== addition.helper);
  return call && !isTakenApart(call)
    ? wantedAt(
        settled(call),
        all.filter((each) => each !== addition),
        spell,
      )
    : undefined;
}

export function wantedAt(value: TS.Expression, all: Addition[], spell: Speller): Wanted | undefined {
  const { checker } = spell;
  const [{ parent }, caller] = [value, functionAround(value)];
  const written = (node: TS.TypeNode): Wanted => ({
    type: checker.getTypeFromTypeNode(node),
    text: spell.annotation(node),
  });
  const holder = ts.isVariableDeclaration(parent) ? parent : undefined;
  if (holder?.type) return written(holder.type);

  const returned =
    caller && returnedBy(caller).find((each) => each === value || each.getText() === holder?.name.getText());
  const outer = all.find(({ helper }) => helper && helper === caller && !helper.type);
  if (returned && outer) return wantedOf(outer, all, spell);
  if (returned && caller.type && !ts.isTypePredicateNode(caller.type)) {
    const inner = ts.isTypeReferenceNode(caller.type) ? caller.type.typeArguments?.[0] : undefined;
    return written(isAsync(caller) && inner ? inner : caller.type);
  }
  const context = checker.getContextualType(returned ?? value);
  const type = context && checker.getAwaitedType(context);
  if (!type || type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) return undefined;
  const isAssigned = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return {
    type,
    text: isAssigned && ts.isIdentifier(parent.left) ? spell.declared(parent.left) : spell.type(type, value),
  };
}

function returnedBy(home: TS.SignatureDeclaration): TS.Expression[] {
  if (ts.isArrowFunction(home) && !ts.isBlock(home.body)) return [home.body];
  return nodesIn(home, ts.isReturnStatement).flatMap(
    (each) => (functionAround(each) === home && each.expression) || [],
  );
}

function promised(helper: HelperNode, type: string): string {
  return isAsync(helper) ? `Promise<${type}>` : type;
}

function isAsync(node: TS.SignatureDeclaration): boolean {
  return Boolean(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Async);
}
