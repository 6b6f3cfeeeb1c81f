import { type ConditionPrinter, isTested, type Plainer } from "../../syntax/conditions.ts";
import { isPrivateLocal } from "../../syntax/data-flow.ts";
import type { Printer, PythonPrinter } from "../../syntax/language.ts";
import { indented } from "../../syntax/passage.ts";
import type { Scopes } from "../../syntax/scopes.ts";
import type { Compare, Expression, Logical, Node, Not } from "../../syntax/tree.ts";
import { builtinCalled, knownType } from "../../syntax/values.ts";
import { only, ungrouped } from "../../syntax/walk.ts";

/** A test of one variable that can share a tuple with its neighbours. */
interface Alternative {
  /** Equal for tests that can be joined. */
  key: string;
  options: string[];
  spell(options: string): string;
}

const MIRRORED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };
const IS_FILLED: Record<string, boolean> = { "== 0": false, "< 1": false, "!= 0": true, "> 0": true, ">= 1": true };

export function conditionPrinter(
  scopes: Scopes,
  { negation, operand }: Pick<Printer, "negation" | "operand">,
  unit: string,
): ConditionPrinter & Pick<PythonPrinter, "loopElse"> {
  const tight = (node: Expression): string => operand(node, "tight");
  const typeOf = (node: Expression): string => knownType(node, scopes) ?? "";
  const isLocal = (node: Expression): boolean => node.kind === "name" && isPrivateLocal(scopes.bindingOf(node));

  function withoutNot(node: Not): Plainer | undefined {
    const inner = ungrouped(node.operand);
    if (inner.kind !== "not" && inner.kind !== "compare" && inner.kind !== "logical") return;
    const { text, isAwkward } = negation(inner);
    if (isAwkward) return;
    if (inner.kind === "compare") return { text, why: "The comparison now says its own opposite, with no `not`." };
    if (!isTested(node)) return;
    if (inner.kind === "not")
      return { text: operand(inner.operand, "not"), why: "The two negations cancelled each other." };
    if (!inner.operands.every((each) => isNegative(ungrouped(each)))) return;
    const isOperand = node.parent?.kind === "logical" || node.parent?.kind === "not";
    return { text: isOperand ? `(${text})` : text, why: "The condition denied only denials, and now says what holds." };
  }

  function withoutLength(node: Compare): Plainer | undefined {
    const [call, bound] = node.operands as [Expression, Expression];
    if (call.kind !== "call" || builtinCalled(call, scopes) !== "len" || bound.kind !== "literal") return;
    const [subject, isFilled] = [only(call.args), IS_FILLED[`${node.operators.join()} ${bound.text}`]];
    if (!subject || isFilled === undefined || !/^(str|bytes|list|tuple|set|dict)$/.test(typeOf(subject))) return;
    if (isFilled && !isTested(node)) return;
    return { text: `${isFilled ? "" : "not "}${tight(subject)}`, why: "A built-in collection is false when empty." };
  }

  function typeTest(node: Expression, isDefined: (type: Expression) => boolean): Alternative | undefined {
    if (node.kind !== "call" || builtinCalled(node, scopes) !== "isinstance" || node.args.length !== 2) return;
    const [subject, types] = node.args as [Expression, Expression];
    const options = types.kind === "collection" && types.type === "tuple" ? (types.children as Expression[]) : [types];
    // In a tuple each type is looked up at once, even one that only an older Python has.
    if (subject.kind !== "name" || options.length === 0 || !options.every(isDefined)) return;
    const spell = (all: string): string => `isinstance(${subject.name}, ${all})`;
    return { key: spell(""), options: options.map(tight), spell };
  }

  function valueTest(node: Expression, operator: "==" | "!="): Alternative | undefined {
    if (node.kind !== "compare" || node.operators.join() !== operator) return;
    const [subject, value] = node.operands as [Expression, Expression];
    // `in` tries identity first, which a NaN would pass.
    if (subject.kind !== "name" || value.kind !== "literal" || value.children.length > 0) return;
    if (!/^(str|bytes|int)$/.test(value.type ?? "")) return;
    // A class may define `!=` apart from `==`, and either may give something other than a boolean.
    if (!typeOf(subject) && (operator === "!=" || !isTested(node))) return;
    const spell = (all: string): string => `${subject.name} ${operator === "==" ? "in" : "not in"} ${all}`;
    return { key: spell(""), options: [tight(value)], spell };
  }

  function alternative(
    node: Expression,
    { operator }: Logical,
    isDefined: (type: Expression) => boolean,
  ): Alternative | undefined {
    if (operator === "or") return typeTest(node, isDefined) ?? valueTest(node, "==");
    const denied = node.kind === "not" ? typeTest(ungrouped(node.operand), isDefined) : undefined;
    return denied ? { ...denied, spell: (all) => `not ${denied.spell(all)}` } : valueTest(node, "!=");
  }

  function withTuple(node: Logical, isDefined: (type: Expression) => boolean): Plainer | undefined {
    const all = node.operands.map((each) => alternative(ungrouped(each), node, isDefined));
    const from = all.findIndex((each, index) => each && each.key === all[index + 1]?.key);
    const first = all[from];
    if (!first) return;
    let to = from;
    while (all[to]?.key === first.key) to++;
    const options = new Set(all.slice(from, to).flatMap((each) => each?.options ?? []));
    if (options.size < 2) return;
    const text = spliced(node, from, to, first.spell(`(${[...options].join(", ")})`));
    return { text, why: "One test now lists the alternatives." };
  }

  function between(low: Expression | undefined, high: Expression | undefined): string | undefined {
    if (low?.kind !== "compare" || high?.kind !== "compare") return;
    const [first, second] = [low.operators.join(), high.operators.join()];
    const [left, right] = low.operands as [Expression, Expression];
    const [middle, limit] = high.operands as [Expression, Expression];
    if (!MIRRORED[first] || !MIRRORED[second] || !isLocal(middle)) return;
    const rest = `${tight(middle)} ${second} ${tight(limit)}`;
    if (first[0] === second[0]) return tight(right) === tight(middle) ? `${tight(left)} ${first} ${rest}` : undefined;
    // Turning a comparison round asks the other operand first, and rewords the TypeError.
    const canTurn = right.kind === "literal" && typeOf(left) === "int" && right.type === "int";
    return canTurn && tight(left) === tight(middle) ? `${tight(right)} ${MIRRORED[first]} ${rest}` : undefined;
  }

  function withChain(node: Logical): Plainer | undefined {
    const operands = node.operator === "and" ? node.operands.map(ungrouped) : [];
    const chains = operands.map((each, index) => between(each, operands[index + 1]));
    const from = chains.findIndex(Boolean);
    if (from < 0) return;
    return { text: spliced(node, from, from + 2, chains[from] as string), why: "The two bounds now read as a range." };
  }

  function spliced({ operands, operator }: Logical, from: number, to: number, text: string): string {
    const printed = operands.map((each) => operand(each, each.kind === "group" ? "not" : "and"));
    return printed.toSpliced(from, to - from, text).join(` ${operator} `);
  }

  return {
    disjunction: (tests) =>
      tests.map((test) => operand(test, isRunOf("or", ungrouped(test)) ? "or" : "not")).join(" or "),
    asBoolean(test, sense) {
      if (sense && typeOf(test) === "bool") return operand(test, "conditional");
      if (sense) return scopes.isBuiltin("bool", test) ? `bool(${operand(test, "conditional")})` : undefined;
      const node = ungrouped(test);
      if (node.kind === "not") return this.asBoolean(node.operand, true);
      // Spreading `not` over `not a or b` would hand out `a` itself.
      const leaks = node.kind === "logical" && hasBareDenial(node);
      return leaks ? `not ${tight(node)}` : negation(node).text;
    },
    choice: (test, ifTrue, ifFalse) =>
      `${operand(ifTrue, "or")} if ${operand(test, "or")} else ${operand(ifFalse, "or")}`,
    plainer(node, isDefined) {
      if (node.kind === "not") return withoutNot(node);
      if (node.kind === "compare") return withoutLength(node);
      return node.kind === "logical" ? (withTuple(node, isDefined) ?? withChain(node)) : undefined;
    },
    boundTest({ name }, value, stop) {
      const bound = `${name} := ${operand(value, "or")}`;
      const { text } = negation(stop);
      if (text === name) return bound;
      return text === `${name} is not None` ? `(${bound}) is not None` : undefined;
    },
    loopElse: (body) => [{ text: "else:" }, ...indented(body, unit)],
  };
}

function isRunOf(operator: Logical["operator"], node: Node): boolean {
  return node.kind === "logical" && node.operator === operator;
}

function isNegative(node: Expression): boolean {
  return node.kind === "not" || (node.kind === "compare" && /^(not in|is not|!=)$/.test(node.operators.join()));
}

function hasBareDenial(node: Expression): boolean {
  return node.kind === "not" || (node.kind === "logical" && node.operands.map(ungrouped).some(hasBareDenial));
}
