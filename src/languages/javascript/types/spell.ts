import type TS from "typescript";
import { membersOf, ts } from "./compiler.ts";
import { type Spellings, shortener } from "./shorten.ts";

/** Writes types as the file's author would. */
export interface Speller {
  checker: TS.TypeChecker;
  /** What is known of a value at that place. */
  narrowed(value: TS.Expression): string;
  /** All that a variable may hold. */
  declared(variable: TS.Expression): string;
  type(type: TS.Type, at: TS.Node): string;
  annotation(node: TS.TypeNode): string;
}

const NULLISH: TS.TypeFlags = ts.TypeFlags.Null | ts.TypeFlags.Undefined;

export function spellerOf(source: TS.SourceFile, checker: TS.TypeChecker, quote: string, known: Spellings): Speller {
  const { None, NoTruncation, UseSingleQuotesForStringLiteralType } = ts.TypeFormatFlags;
  const quoting = quote === "'" ? UseSingleQuotesForStringLiteralType : None;
  const print = (each: TS.Type, at: TS.Node, mayTruncate: boolean = false): string =>
    checker.typeToString(each, at, quoting | (mayTruncate ? None : NoTruncation)).replace(/; }/g, " }");
  const shorten = shortener(source, checker, print, known);
  const type = (each: TS.Type, at: TS.Node): string => shorten(print(each, at));

  function annotation(node: TS.TypeNode): string {
    const text = node.getText();
    return text.includes("\n") ? type(checker.getTypeFromTypeNode(node), node) : text;
  }

  function symbolOf(value: TS.Expression): TS.Symbol | undefined {
    const isShorthand = ts.isShorthandPropertyAssignment(value.parent);
    return isShorthand ? checker.getShorthandAssignmentValueSymbol(value.parent) : checker.getSymbolAtLocation(value);
  }

  function annotationOf(value: TS.Expression): TS.TypeNode | undefined {
    const home = symbolOf(value)?.valueDeclaration;
    return home && (ts.isVariableDeclaration(home) || ts.isParameter(home)) ? home.type : undefined;
  }

  /** From the parts of the author's annotation, if some of them add up to this type. */
  function inWordsOf(written: TS.TypeNode, wanted: TS.Type): string | undefined {
    const members = membersOf(wanted);
    if (checker.getTypeFromTypeNode(written) === wanted) return annotation(written);
    const parts = (ts.isUnionTypeNode(written) ? [...written.types] : [written]).filter((part) =>
      membersOf(checker.getTypeFromTypeNode(part)).every((member) => members.includes(member)),
    );
    const covered = parts.flatMap((part) => membersOf(checker.getTypeFromTypeNode(part)));
    const rest = members.filter((member) => !covered.includes(member));
    if (parts.length === 0 || rest.some((member) => !(member.flags & NULLISH))) return undefined;
    return union([...parts.map(annotation), ...rest.map((member) => type(member, written))]);
  }

  /** Members of a named union that have no name themselves, picked by their tag. */
  function byTag(whole: TS.Type, wanted: TS.Type, at: TS.Node): string | undefined {
    const [all, members] = [membersOf(whole), membersOf(wanted)];
    if (!whole.aliasSymbol || members.length >= all.length || members.some((each) => !all.includes(each))) return;
    for (const { name } of wanted.getProperties()) {
      const tagOf = (each: TS.Type): string => {
        const property = each.getProperty(name);
        const tag = property && checker.getTypeOfSymbol(property);
        return tag && tag.flags & ts.TypeFlags.Literal ? type(tag, at) : "";
      };
      const tags = members.map(tagOf);
      if (tags.includes("") || all.some((each) => !members.includes(each) && tags.includes(tagOf(each)))) continue;
      return `Extract<${type(whole, at)}, { ${name}: ${union(tags)} }>`;
    }
    return undefined;
  }

  /** `ReturnType<typeof load>` or `Options["limits"]`, for a shape that has no name. */
  function byOrigin(value: TS.Expression, wanted: TS.Type): string | undefined {
    const home = symbolOf(value)?.valueDeclaration;
    const initial = home && ts.isVariableDeclaration(home) ? home.initializer : undefined;
    const origin = initial && originOf(initial);
    if (!origin) return undefined;
    const whole = checker.getTypeAtLocation(initial);
    if (whole === wanted) return origin;
    return checker.getNonNullableType(whole) === wanted ? `NonNullable<${origin}>` : undefined;
  }

  function originOf(value: TS.Expression): string | undefined {
    if (ts.isAwaitExpression(value)) return originOf(value.expression)?.replace(/.+/, "Awaited<$&>");
    if (ts.isCallExpression(value) && ts.isIdentifier(value.expression))
      return `ReturnType<typeof ${value.expression.text}>`;
    if (!ts.isPropertyAccessExpression(value)) return undefined;
    const owner = narrowed(value.expression);
    return /[{|&]/.test(owner) ? undefined : `${owner}[${quote}${value.name.text}${quote}]`;
  }

  function spell(value: TS.Expression, wanted: TS.Type, whole: TS.Type): string {
    const written = annotationOf(value);
    const own = written && inWordsOf(written, wanted);
    if (own) return own;
    const text = type(wanted, value);
    const isClear = isReadable(text) && !text.includes("{");
    if (isClear) return text;
    const present = checker.getNonNullableType(whole);
    // The last may be too wide for what the helper does with it, which the type check will tell.
    const ways = [byTag(present, wanted, value), text, byOrigin(value, wanted)];
    const wider = wanted !== whole && wanted !== present ? spell(value, present, whole) : undefined;
    return [...ways, wider].find((each) => each && isReadable(each)) ?? text;
  }

  function declaredType(value: TS.Expression): TS.Type {
    const symbol = symbolOf(value);
    return symbol ? checker.getTypeOfSymbol(symbol) : checker.getTypeAtLocation(value);
  }

  function narrowed(value: TS.Expression): string {
    const [seen, whole] = [checker.getTypeAtLocation(value), declaredType(value)];
    // As an argument, a value of type `K` is seen as its constraint.
    const isGeneric = seen === checker.getBaseConstraintOfType(whole);
    // `let state: State = "new"` is seen as "new" even after a closure has set it.
    const home = symbolOf(value)?.valueDeclaration;
    const isVariable = home && ts.isVariableDeclaration(home) && home.type && !(home.parent.flags & ts.NodeFlags.Const);
    const known = isGeneric || (isVariable && seen.flags & ts.TypeFlags.Unit) ? whole : seen;
    // Neither `3` nor `false` is a type that anyone would give a parameter, but `"open"` may be one of a few.
    const isChoice = known.flags & ts.TypeFlags.EnumLiteral || (known.isLiteral() && membersOf(whole).includes(known));
    const isNumbers = !annotationOf(value) && !known.aliasSymbol && membersOf(known).every(isPlainNumber);
    const isLone = known.flags & ts.TypeFlags.Literal && !(isChoice && whole.isUnion());
    return spell(value, isNumbers || isLone ? checker.getBaseTypeOfLiteralType(known) : known, whole);
  }

  function declared(variable: TS.Expression): string {
    const whole = declaredType(variable);
    // A `let` with neither type nor value counts as `any`, and takes its type from each assignment.
    return whole.flags & ts.TypeFlags.Any ? narrowed(variable) : spell(variable, whole, whole);
  }

  return { checker, narrowed, declared, type, annotation };
}

export function union(types: string[]): string {
  const distinct = [...new Set(types)];
  if (distinct.length === 1) return distinct.join("");
  const parts = new Set(distinct.flatMap(alternatives));
  const isNothing = (part: string): number => ["null", "undefined"].indexOf(part);
  return [...parts].sort((a, b) => isNothing(a) - isNothing(b)).join(" | ");
}

/** Short enough to take in at a glance. The path of a type that must be imported does not count. */
export function isReadable(type: string): boolean {
  return type.replace(/import\([^)]*\)\./g, "").length <= 80;
}

function alternatives(type: string): string[] {
  const [statement] = ts.createSourceFile("t.ts", `type T = ${type}`, ts.ScriptTarget.Latest, true).statements;
  const node = (statement as TS.TypeAliasDeclaration).type;
  if (ts.isUnionTypeNode(node)) return node.types.map((each) => each.getText());
  return [
    ts.isFunctionTypeNode(node) || ts.isConstructorTypeNode(node) || ts.isConditionalTypeNode(node)
      ? `(${type})`
      : type,
  ];
}

function isPlainNumber(type: TS.Type): boolean {
  return type.isNumberLiteral() && !(type.flags & ts.TypeFlags.EnumLiteral);
}
