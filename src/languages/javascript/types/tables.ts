import type TS from "typescript";
import type { Addition } from "./additions.ts";
import type { Annotation } from "./annotate.ts";
import { functionAround, ts } from "./compiler.ts";
import { wantedAt } from "./results.ts";
import { isReadable, type Speller, union } from "./spell.ts";

/** The type of a new Map, Set or array, where its entries alone would give one that its uses do not fit. */
export function tableType({ node, uses }: Addition, all: Addition[], spell: Speller): Annotation[] {
  const { checker } = spell;
  if (!ts.isVariableDeclaration(node) || node.type || !node.initializer) return [];
  const table = node.initializer;
  const lookups = uses.flatMap(({ parent }) =>
    ts.isPropertyAccessExpression(parent) && ts.isCallExpression(parent.parent)
      ? { method: parent.name.text, call: parent.parent }
      : [],
  );
  const keys = lookups.flatMap(
    ({ method, call }) => (/^(get|has|includes|indexOf)$/.test(method) && call.arguments[0]) || [],
  );
  const isMade = ts.isNewExpression(table) && !table.typeArguments && /^(Map|Set)$/.test(table.expression.getText());
  if (keys.length === 0 || !(isMade || ts.isArrayLiteralExpression(table))) return [];

  const [key, value] = checker.getTypeArguments(checker.getTypeAtLocation(table) as TS.TypeReference);
  if (!key) return [];
  const keysFit = keys.every((each) => checker.isTypeAssignableTo(checker.getTypeAtLocation(each), key));
  const keyText = keysFit ? spell.type(key, table) : union(keys.map(spell.declared));
  if (!isMade) {
    const text = `: ${/^[\w.]+$/.test(keyText) ? `${keyText}[]` : `Array<${keyText}>`}`;
    return keysFit ? [] : [{ at: node.name.end, text }];
  }
  const at = table.expression.end;
  if (!value) return keysFit ? [] : [{ at, text: `<${keyText}>` }];

  const [wanted] = lookups.flatMap(
    ({ method, call }) => (method === "get" && wantedAt(withDefault(call), all, spell)) || [],
  );
  const values = valuesOf(table).map((each) => checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(each)));
  // The compiler infers the values' type from one of them, and faults those of another.
  const areAlike = values.every((each) => checker.isTypeAssignableTo(each, value));
  const valuesFit = areAlike && (!wanted || checker.isTypeAssignableTo(value, wanted.type));
  // A function that declares no result had the union of these strings as its own, which other packages may rely on.
  const isInferredResult = !wanted && lookups.some(({ call }) => isUndeclaredResult(withDefault(call)));
  const texts = valuesOf(table).every(ts.isStringLiteral) ? union(valuesOf(table).map((each) => each.getText())) : "";
  if (isInferredResult && texts && isReadable(texts)) return [{ at, text: `<${keyText}, ${texts}>` }];
  if (keysFit && valuesFit) return [];
  const own = union(values.map((each) => spell.type(each, table)));
  return [{ at, text: `<${keyText}, ${valuesFit ? own : (wanted?.text ?? own)}>` }];
}

function isUndeclaredResult(value: TS.Expression): boolean {
  return ts.isReturnStatement(value.parent) && !functionAround(value)?.type;
}

/** The whole of `TABLE.get(key) ?? other`, or of `TABLE.has(key) ? TABLE.get(key)! : other`. */
function withDefault(node: TS.Expression): TS.Expression {
  const { parent } = node;
  const isDefault = ts.isBinaryExpression(parent) && /^(\?\?|\|\|)$/.test(parent.operatorToken.getText());
  const isAround =
    ts.isNonNullExpression(parent) || ts.isParenthesizedExpression(parent) || ts.isConditionalExpression(parent);
  return isDefault || isAround ? withDefault(parent) : node;
}

function valuesOf({ arguments: [entries] = ts.factory.createNodeArray() }: TS.NewExpression): TS.Expression[] {
  if (!entries || !ts.isArrayLiteralExpression(entries)) return [];
  return entries.elements.flatMap((entry) => (ts.isArrayLiteralExpression(entry) && entry.elements[1]) || []);
}
