import { lineStart } from "../../../languages/syntax/lines.ts";
import { commentsAbove, fullEnd, standsAlone } from "../../../languages/syntax/passage.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Block, FunctionNode, Node, Source, Statement } from "../../../languages/syntax/tree.ts";
import { ancestors, contains, siblings, some, textOf } from "../../../languages/syntax/walk.ts";
import { isWrapper } from "../../pieces.ts";
import type { Site } from "../../rule.ts";
import { ownNames } from "./hazards.ts";

/** Where a new function goes. */
export interface Seat {
  /** The statement or member that it follows. */
  beside: Statement;
  /** Inside its caller, whose variables it then shares. */
  isNested?: boolean;
  /** Set for a method. */
  member?: { modifiers: string; mark: string };
  /** A function that is called with its caller's `this`. */
  borrowsReceiver: boolean;
  isStrict: boolean;
}

/** As far out as the variables of other functions, `outer`, can still be seen. */
export function seatOutside(
  statements: Statement[],
  home: FunctionNode,
  outer: Binding[],
  site: Site,
): Seat | undefined {
  const usesThis = ownNames(statements).includes("this");
  const member = memberAround(home);
  if (member && usesThis) {
    if (!standsAlone(site.source, member) || !outer.every((each) => isSeenFrom(each, member))) return undefined;
    const method = asMethod(member, site);
    if (method) return method;
  }
  const needsItsClass = site.source.text.includes("#") && statements.some((each) => some(each, isPrivateName));
  let beside: Statement | undefined;
  for (const node of [home, ...ancestors(home)]) {
    if (node.kind === "function" && isWrapper(node) && !ancestors(node).some(({ kind }) => kind === "function")) break;
    if (node.kind === "class" && needsItsClass) break;
    const holder = node.parent;
    if (holder?.kind !== "block" || (holder.parent && holder.parent.kind !== "function")) continue;
    if (!outer.every((each) => isSeenFrom(each, node))) break;
    if (standsAlone(site.source, node)) beside = node as Statement;
  }
  return beside && { beside, borrowsReceiver: usesThis, isStrict: losesStrictness(home, beside, site) };
}

/** At the end of its caller. A declaration is hoisted, so it may follow the `return`. */
export function seatInside(statements: Statement[], home: FunctionNode, { source }: Site): Seat | undefined {
  const beside = home.body.statements.at(-1) as Statement;
  const borrowsReceiver = ownNames(statements).includes("this");
  return standsAlone(source, beside) ? { beside, isNested: true, borrowsReceiver, isStrict: false } : undefined;
}

/** The offset for the definition: after `last`, unless the seat is a wrapper's closing `return`. */
export function offsetOf({ beside, isNested }: Seat, last: Node, source: Source): number {
  if (isNested || beside.kind !== "jump") return fullEnd(source, last);
  const previous = siblings(beside).before.at(-1);
  if (previous && standsAlone(source, previous)) return fullEnd(source, previous);
  return lineStart(source.text, (commentsAbove(source, beside)[0] ?? beside).start);
}

/** The method that this is, or the field that holds it as an arrow. */
function memberAround(home: FunctionNode): Statement | undefined {
  const holder = home.form === "arrow" ? home.parent?.parent : home;
  return holder?.parent?.parent?.kind === "class" ? (holder as Statement) : undefined;
}

/** Undefined where the new method might override an inherited one, and no type checker would say so. */
function asMethod(member: Statement, { source, language }: Site): Seat | undefined {
  const body = member.parent as Block;
  const isStatic = /^(@\S+\s+|(public|private|protected|override)\s+)*static\b/.test(textOf(source, member));
  // A subclass does not inherit a static `#name`, though it may be the `this` of a static method.
  const hidesByHash =
    !isStatic && body.statements.some((each) => /^((static|readonly|async) )*#/.test(textOf(source, each)));
  if (!hidesByHash && !language.isTyped && /\bextends\b/.test(textOf(source, body.header))) return undefined;
  const isPrivate = language.isTyped && !hidesByHash;
  const modifiers = `${isPrivate ? "private " : ""}${isStatic ? "static " : ""}`;
  const mark = hidesByHash ? "#" : isPrivate ? "" : "_";
  return { beside: member, member: { modifiers, mark }, borrowsReceiver: false, isStrict: false };
}

function isPrivateName(node: Node): boolean {
  if (node.kind === "expression") return node.operator === "PrivateIdentifier";
  return node.kind === "member" && node.name.startsWith("#");
}

function isSeenFrom({ within, scope }: Binding, statement: Node): boolean {
  return ancestors(statement).includes(within ?? scope.node);
}

/** A class, or a function that says so, is strict in a file that may not be. */
function losesStrictness(home: FunctionNode, beside: Statement, { source, file, language }: Site): boolean {
  const asks = (body: Block, { text }: Source): boolean =>
    /^["']use strict["']/.test(text.slice(body.statements[0]?.start, body.statements[0]?.end));
  const isStrict = (node: Node): boolean =>
    node.kind === "class" || (node.kind === "function" && asks(node.body, source));
  const isModule = file.source.root.statements.some(({ start }) =>
    /^(import|export)\b(?![.(])/.test(file.source.text.slice(start, start + 7)),
  );
  if (language.isTyped || isModule || asks(file.source.root, file.source) || ancestors(beside).some(isStrict))
    return false;
  return [home, ...ancestors(home)].some((node) => contains(beside, node) && isStrict(node));
}
