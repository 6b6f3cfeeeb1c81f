import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Call, Expression, Name, Node } from "../../../languages/syntax/tree.ts";
import { contains, findAll, textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import { subjectOf, VERBS, wordsOf } from "./words.ts";

const METHODS: Record<string, string> = {
  append: "add",
  extend: "add",
  add: "add",
  insert: "add",
  push: "add",
  unshift: "add",
  splice: "update",
  pop: "remove",
  remove: "remove",
  discard: "remove",
  update: "update",
  setdefault: "update",
};
const CHATTER = /^(log|logger|logging|_log|_logger|warnings|console)$/i;

/** Something that the code does to the world outside the cut. */
export interface Effect {
  verb: string;
  /** What it is done to, or with. */
  subject?: string;
  /** For a call to a function with a telling name: its words. */
  words?: string[];
}

export function effectsOf(cut: Cut, site: Site): Effect[] {
  const isOutside = (node: Expression): boolean => {
    const root = rootOf(node);
    const variable = root.kind === "name" ? site.scopes.bindingOf(root) : undefined;
    return (
      !variable ||
      variable.scope.node !== cut.home ||
      cut.inputs.includes(variable) ||
      !cut.locals.includes(variable) ||
      variable === cut.receiver?.binding
    );
  };
  const isShared = (name: Name): boolean =>
    cut.seat !== undefined &&
    !name.declares &&
    !cut.locals.includes(site.scopes.bindingOf(name) as Binding) &&
    !contains(cut.statements[0]?.parent ?? name, site.scopes.bindingOf(name)?.scope.node ?? site.source.root);
  const stores = cut.statements
    .flatMap((statement) => findAll(statement, "assign"))
    .flatMap(({ targets }) => targets)
    .filter((target) =>
      target.kind === "name"
        ? isShared(target)
        : (target.kind === "member" || target.kind === "index") && isOutside(target),
    )
    .map((target) => ({ verb: "update", subject: subjectOf(target.kind === "index" ? target.object : target) }));
  const calls = cut.statements
    .flatMap((statement) => findAll(statement, "evaluate"))
    .flatMap(({ value }) => (value.kind === "suspend" ? value.children : value))
    .filter((value): value is Call => value.kind === "call" && isOutside(value.callee) && !isDebugging(value, site));
  return [...stores, ...calls.flatMap(effectOfCall)];
}

/** Code that changes nothing, hands nothing back and may raise. */
export function onlyRaises(cut: Cut, site: Site): boolean {
  const raises = cut.statements.some((each) => findAll(each, "jump").some(({ form }) => form === "raise"));
  return raises && cut.outputs.length === 0 && cut.exit.form === "next" && effectsOf(cut, site).length === 0;
}

function effectOfCall({ callee }: Call): Effect[] {
  if (callee.kind !== "member" && callee.kind !== "name") return [{ verb: "" }];
  const subject = callee.kind === "member" ? subjectOf(callee.object) : undefined;
  if (CHATTER.test(subject ?? "")) return [];
  const words = wordsOf(callee.name);
  if (callee.kind === "member" && Object.hasOwn(METHODS, callee.name))
    return [{ verb: METHODS[callee.name] ?? "", subject }];
  const verb = /^write/.test(words[0] ?? "") ? "write" : VERBS.has(words[0] ?? "") ? (words[0] ?? "") : "";
  return [{ verb, subject, words }];
}

function isDebugging(call: Node, { source }: Site): boolean {
  const owner = call.parent?.parent?.parent;
  return owner?.kind === "if" && contains(owner.body, call) && /debug|verbose/i.test(textOf(source, owner.test));
}

function rootOf(node: Expression): Expression {
  return node.kind === "member" || node.kind === "index"
    ? rootOf(node.object)
    : node.kind === "call" && node.callee.kind !== "name"
      ? rootOf(node.callee)
      : node;
}
