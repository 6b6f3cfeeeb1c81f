import { isBoundBefore } from "../../languages/syntax/data-flow.ts";
import type { Helper } from "../../languages/syntax/language.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { FunctionNode, Name, Node, Statement } from "../../languages/syntax/tree.ts";
import { builtinCalled } from "../../languages/syntax/values.ts";
import { contains, enclosing, findAll, some, textOf } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import { MOST_INPUTS } from "./cut.ts";
import { receiverOf } from "./python/home.ts";

const MOST_CAPTURES = 2;

/** A nested function that would do the same beside its home. */
export interface Closure {
  node: FunctionNode;
  home: FunctionNode;
  receiver: Helper["receiver"];
  /** The home's variables that it must be handed, without the receiver. */
  captures: Binding[];
  uses: Name[];
}

export function closureOf(node: FunctionNode, home: FunctionNode, site: Site): Closure | undefined {
  const { scopes } = site;
  const receiver = receiverOf(home, site);
  const self = scopes.bindingOf(node.name);
  if (receiver === "unfit" || self?.scope.node !== home || some(home, scopes.rules.inspectsFrame)) return undefined;
  // A decorator may call the home before the function after it exists.
  if (!receiver && home.start !== home.body.header.start) return undefined;
  if (!hasInertHead(node, home, site) || some(node.body, isTiedToItsPlace)) return undefined;

  const uses = self.references.filter((name) => name !== node.name);
  const outside = uses.filter((use) => !contains(node, use));
  const isDefinedFor = (use: Name): boolean => use.start > node.end && contains(node.parent as Node, use);
  if (outside.length === 0 || !outside.every(isDefinedFor) || uses.some(({ use }) => use !== "read")) return undefined;

  const seen = new Set(findAll(node.body, "name").flatMap((name) => scopes.bindingOf(name) ?? []));
  const outer = [...seen].filter(
    (variable) => variable !== self && variable.scope.kind === "function" && !contains(node, variable.scope.node),
  );
  const captures = outer.filter((variable) => variable !== receiver?.binding);
  if (captures.length > MOST_CAPTURES || captures.length + node.parameters.length > MOST_INPUTS) return undefined;
  if (!captures.every((variable) => variable.scope.node === home && isSettled(variable, outside, home)))
    return undefined;
  // A keyword meant for `**options` could meet a new parameter of its name.
  if (outer.length > 0 && node.parameters.some(({ isRest }) => isRest)) return undefined;
  if (!uses.every((use) => isPlainCall(use) || (captures.length === 0 && isUnseenCallback(use, site))))
    return undefined;

  // A generator or a coroutine carries its function's name.
  const isLazy = node.isAsync || findAll(node.body, "suspend").length > 0;
  if (isLazy && !uses.every((use) => isUsedUp(use, site))) return undefined;

  // Each call has to spell the captures and the receiver, and must get the right ones.
  const isHidden = (name: Name): boolean => {
    const variable = scopes.bindingOf(name);
    if (name.name === receiver?.text)
      return !!variable && variable.scope.kind !== "module" && variable !== receiver.binding;
    return captures.some((capture) => capture.name === name.name && capture !== variable);
  };
  if (findAll(home.body, "name").some(isHidden) || findAll(home.body, "class").length > 0) return undefined;

  const needsReceiver = receiver?.binding && (outer.length > captures.length || outside.length < uses.length);
  return {
    node,
    home,
    captures,
    uses,
    receiver: receiver && { text: receiver.text, kind: needsReceiver ? receiver.kind : "static" },
  };
}

/** Decorators, defaults and hints run with the definition, which will now be once, and earlier. */
function hasInertHead(node: FunctionNode, home: FunctionNode, { scopes, file }: Site): boolean {
  if (node.start !== node.body.header.start || node.typeParameters.length > 0) return false;
  const isPlain = (value: Node): boolean =>
    value.kind === "literal" && value.children.length === 0 && !/\n|->/.test(value.text);
  if (!node.parameters.every(({ fallback }) => !fallback || isPlain(fallback))) return false;
  const areHintsLazy = /^from __future__ import .*\bannotations\b/m.test(file.source.text);
  const known = new Set(home.head.flatMap((part) => findAll(part, "name")).map(({ name }) => name));
  const mayFail = (part: Node): boolean => {
    if (part.kind !== "name") return part.kind === "call" || (!areHintsLazy && part.kind === "member");
    // In a class, a method called `list` would hide the built-in.
    if (new RegExp(`[ \\t]def ${part.name}\\(`).test(file.source.text)) return true;
    return (
      scopes.bindingOf(part)?.scope.kind === "function" ||
      !(areHintsLazy || known.has(part.name) || scopes.isBuiltin(part.name, part))
    );
  };
  return !node.head.some((part) => some(part, mayFail));
}

/** What it defines would get another qualified name, and `super()` another meaning. */
function isTiedToItsPlace(node: Node): boolean {
  if (node.kind === "declare") return node.reach === "nonlocal";
  return node.kind === "function" || node.kind === "class" || (node.kind === "name" && node.name === "super");
}

/** Bound once, and before any call. Another closure is better lifted first than handed along. */
function isSettled(variable: Binding, uses: Name[], home: FunctionNode): boolean {
  const [birth, ...rebirths] = variable.references.filter(({ use }) => use !== "read");
  if (!birth || rebirths.length > 0 || enclosing(birth).some(({ kind }) => kind === "loop")) return false;
  if (birth.parent?.kind === "import" || (birth.parent?.kind === "function" && birth.parent !== home)) return false;
  return uses.every((use) => isBoundBefore(statementOf(use, home), variable));
}

function statementOf(node: Node, home: FunctionNode): Statement {
  const isThere = node.parent?.kind === "block" && enclosing(node).at(-1) === home;
  return isThere ? (node as Statement) : statementOf(node.parent as Node, home);
}

/** With spread arguments a call may not fit, and the error names the function. A bare generator admits no other argument. */
function isPlainCall(use: Name): boolean {
  const call = use.parent;
  return (
    call?.kind === "call" &&
    call.callee === use &&
    !call.args.some(({ kind, end }) => kind === "spread" || end === call.end)
  );
}

function isUsedUp(use: Name, { source, scopes }: Site): boolean {
  const [call, taker] = [use.parent, use.parent?.parent];
  if (!isPlainCall(use)) return false;
  if (taker?.kind === "loop" || taker?.kind === "clause") return taker.head === call;
  if (taker?.kind === "suspend") return taker.form === "await" || /^yield\s+from\b/.test(textOf(source, taker));
  if (taker?.kind !== "call") return false;
  const { callee } = taker;
  return callee.kind === "member"
    ? callee.name === "join" && callee.object.kind === "literal"
    : /^(list|tuple|set|dict|sorted|sum|any|all)$/.test(builtinCalled(taker, scopes) ?? "");
}

/** These built-ins only ever call what they are given. */
function isUnseenCallback(use: Name, { scopes }: Site): boolean {
  const { parent } = use;
  if (parent?.kind === "call")
    return parent.args[0] === use && /^(map|filter)$/.test(builtinCalled(parent, scopes) ?? "");
  const call = parent?.kind === "keyword" && parent.name === "key" ? parent.parent : undefined;
  return call?.kind === "call" && /^(sorted|min|max)$/.test(builtinCalled(call, scopes) ?? "");
}
