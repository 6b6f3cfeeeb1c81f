import type TS from "typescript";
import { wordsIn } from "../../../run/words.ts";
import { indentAt, newlineOf } from "../../syntax/lines.ts";
import type { ProjectPath } from "../../types.ts";
import { type Addition, additionsIn, callOf, callsOf, declaredIn, type HelperNode, settled } from "./additions.ts";
import { ancestorsOf, ts } from "./compiler.ts";
import { checkAskedBy, isTypeScript } from "./is-checked.ts";
import { callsReaching, parameterTypes, type Typed, typeParametersFor } from "./parameters.ts";
import type { Project } from "./project.ts";
import { emptyResult, resultType } from "./results.ts";
import type { Spellings } from "./shorten.ts";
import { isReadable, type Speller, spellerOf } from "./spell.ts";
import { tableType } from "./tables.ts";
import { withImports } from "./type-imports.ts";

/** Text to insert. */
export interface Annotation {
  at: number;
  text: string;
  /** For an import: where the type is used. */
  servedAt?: number;
}

interface AnnotationRequest {
  file: ProjectPath;
  before: string;
  after: string;
  quote: string;
  /** Makes one round's insertions, and returns the text with them. */
  insert(annotations: Annotation[]): string;
}

type Stage = "parameters" | "result" | "done";

/** A result that hands back several variables may be longer than any one type. */
const LONGEST_RESULT = 140;

/**
 * Types the functions and tables that `after` adds, and returns the names of those that have no readable type.
 * One helper's result is often the next one's argument, so it goes in rounds, each of all that waits for nothing.
 */
export function annotate(project: Project, { file, before, after, quote, insert }: AnnotationRequest): string[] {
  const parsed = (text: string): TS.SourceFile => ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true);
  const old = declaredIn(parsed(before));
  const stages = new Map(additionsIn(parsed(after), old).map((each) => [each.key, firstStage(each)]));
  const stageOf = ({ key }: Addition): Stage => stages.get(key) ?? "done";
  const [unreadable, imported] = [new Set<string>(), new Map<string, string>()];
  const spellings: Spellings = {};

  for (let text = after; [...stages.values()].some((stage) => stage !== "done"); ) {
    const { service, path } = project(file, { [file]: text });
    const program = service.getProgram() as TS.Program;
    const [source, checker] = [program.getSourceFile(path) as TS.SourceFile, program.getTypeChecker()];
    const { checkJs, strict, noImplicitAny = strict } = program.getCompilerOptions();
    if (!isTypeScript(file) && !(noImplicitAny && (checkAskedBy(text) ?? checkJs))) break;
    const [all, spell] = [additionsIn(source, old), spellerOf(source, checker, quote, spellings)];
    const open = all.filter((each) => stageOf(each) !== "done");
    const ready = open.filter((each) => !open.some((other) => other !== each && waitsFor(each, other, stageOf)));
    // Helpers that call each other all wait.
    const round = (ready.length > 0 ? ready : open.slice(0, 1)).flatMap((addition) => {
      const [found, next] = advance(addition, stageOf(addition), all, spell);
      const annotations = found && withImports(found, source, checker, imported);
      stages.set(addition.key, annotations ? next : "done");
      if (!annotations) unreadable.add(addition.name);
      return annotations ?? [];
    });
    if (round.length > 0) text = insert(round);
  }
  return [...unreadable];
}

function firstStage({ helper, node }: Addition): Stage {
  if (helper) return "parameters";
  const value = ts.isVariableDeclaration(node) ? node.initializer : undefined;
  const isTable = value && (ts.isNewExpression(value) || ts.isArrayLiteralExpression(value));
  return isTable && isTypeScript(node.getSourceFile().fileName) ? "result" : "done";
}

function waitsFor(addition: Addition, other: Addition, stageOf: (addition: Addition) => Stage): boolean {
  const isIn = (node: TS.Node, home: TS.Node): boolean => ancestorsOf(node).includes(home);
  const values = other.helper
    ? callsOf(other).filter((call) => !ts.isExpressionStatement(settled(call).parent))
    : other.uses;
  if (addition.helper && stageOf(addition) === "result") return values.some((value) => isIn(value, addition.node));
  const mayFeed = (value: TS.Node, use: TS.Expression): boolean =>
    value.pos < (callOf(use) ?? use).end &&
    !(value.pos < use.pos && ts.isReturnStatement(value.parent)) &&
    !ancestorsOf(value).some((branch) => isBranch(branch) && !isIn(use, branch) && isInOtherBranch(use, branch)) &&
    ancestorsOf(value).some((home) => ts.isFunctionLike(home) && isIn(use, home));
  return addition.uses.some(
    (use) =>
      (isIn(use, other.node) && (stageOf(other) === "parameters" || !other.helper)) ||
      values.some((value) => mayFeed(value, use)),
  );
}

function isBranch(node: TS.Node): boolean {
  return (
    ts.isCaseOrDefaultClause(node) ||
    (node.parent !== undefined && ts.isIfStatement(node.parent) && node.parent.thenStatement === node)
  );
}

/** In the `else` of this branch, or in another case. */
function isInOtherBranch(use: TS.Node, branch: TS.Node): boolean {
  return use.pos >= branch.end && use.end <= branch.parent.end;
}

function advance(addition: Addition, stage: Stage, all: Addition[], spell: Speller): [Annotation[] | undefined, Stage] {
  const { helper } = addition;
  if (!helper) return [tableType(addition, all, spell), "done"];
  const calls = callsReaching(addition, all);
  if (stage === "result") {
    const type = resultType(addition, helper, all, spell);
    const isShort = type.replace(/import\([^)]*\)\./g, "").length <= LONGEST_RESULT;
    return [isShort ? [...generics(helper, calls, [], [type]), resultAt(helper, type)] : undefined, "done"];
  }
  const typed = parameterTypes(helper, calls, spell);
  if (!typed?.every(({ type }) => isReadable(type))) return [undefined, "done"];
  if (!isTypeScript(helper.getSourceFile().fileName)) return [jsDoc(addition, helper, calls, typed), "done"];
  const empty = helper.type ? undefined : emptyResult(addition, helper);
  const annotations = [
    ...generics(
      helper,
      calls,
      typed.map(({ type }) => type),
      [],
    ),
    ...typed.map(({ parameter, type }) =>
      parameter
        ? { at: parameter.end, text: `: ${type}` }
        : { at: helper.parameters.pos, text: `this: ${type}${helper.parameters.length > 0 ? ", " : ""}` },
    ),
    ...(empty ? [resultAt(helper, empty)] : []),
  ];
  return [annotations, helper.type || empty ? "done" : "result"];
}

/** Declares the type parameters that a helper lacks. Where the arguments do not show them all, the calls name them. */
function generics(helper: HelperNode, calls: TS.CallExpression[], given: string[], others: string[]): Annotation[] {
  const lacking = typeParametersFor(helper, calls, [...given, ...others]);
  if (lacking.length === 0) return [];
  const declared = lacking.map(
    ({ name, constraint }) => name.text + (constraint ? ` extends ${constraint.getText()}` : ""),
  );
  const own = helper.typeParameters;
  const declaration = own
    ? { at: own.end, text: `, ${declared.join(", ")}` }
    : { at: helper.parameters.pos - 1, text: `<${declared.join(", ")}>` };
  const shown = wordsIn(given.join(" "));
  if (lacking.every(({ name }) => shown.has(name.text))) return [declaration];
  const names = (list: readonly TS.TypeParameterDeclaration[]): string => list.map(({ name }) => name.text).join(", ");
  const named = calls.map(({ typeArguments, expression }) =>
    typeArguments
      ? { at: typeArguments.end, text: `, ${names(lacking)}` }
      : { at: expression.end, text: `<${names([...(own ?? []), ...lacking])}>` },
  );
  return [declaration, ...named];
}

function resultAt(helper: HelperNode, type: string): Annotation {
  const bracket = helper.getChildren().find(({ kind }) => kind === ts.SyntaxKind.CloseParenToken);
  return { at: bracket?.end ?? helper.parameters.end, text: `: ${type}` };
}

function jsDoc({ node }: Addition, helper: HelperNode, calls: TS.CallExpression[], typed: Typed[]): Annotation[] {
  const bare = typed.filter(({ parameter }) => !parameter || !ts.getJSDocType(parameter));
  const tags = [
    ...typeParametersFor(
      helper,
      calls,
      bare.map(({ type }) => type),
    ).map(({ name }) => `@template ${name.text}`),
    ...bare.map(({ parameter, type }) =>
      parameter ? `@param {${type}} ${parameter.name.getText()}` : `@this {${type}}`,
    ),
  ];
  const { text } = helper.getSourceFile();
  const at = (ts.isVariableDeclaration(node) ? node.parent : node).getStart();
  const lines = ["/**", ...tags.map((tag) => ` * ${tag}`), " */", ""];
  return tags.length > 0 ? [{ at, text: lines.join(newlineOf(text) + indentAt(text, at)) }] : [];
}
