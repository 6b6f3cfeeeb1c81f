import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Block, Node, Statement } from "../../../languages/syntax/tree.ts";
import { contains, findAll, only, some, textOf, ungrouped } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";

/** A block's statements, with each declarator as one. */
export function stepsOf({ statements }: Block): Statement[] {
  return statements.flatMap((each): Statement[] => (each.kind === "variables" ? each.declarators : [each]));
}

/**
 * The steps of a block that may run one of these nodes, or hand out a function that does.
 * Defining a function under a name does neither, but each use of that name may.
 */
export function stepsReaching(nodes: Node[], block: Block, site: Site): Statement[] {
  const steps = stepsOf(block);
  const reaching = new Set<Statement>();
  const carriers = new Set<Binding>();
  const pending = [...nodes];
  for (const node of pending) {
    const step = steps.find((each) => contains(each, node));
    const carrier = step && functionDefinedBy(step, site);
    if (!step || (carrier && carriers.has(carrier))) continue;
    if (carrier?.references.every((name) => contains(block, name))) {
      carriers.add(carrier);
      pending.push(...carrier.references);
    } else reaching.add(step);
  }
  return steps.filter((step) => reaching.has(step));
}

/** Whether a module in an import cycle could get at these nodes before this module's first line has run. */
export function isReachedByCycle(nodes: Node[], site: Site): boolean {
  const { source, scopes } = site;
  const { statements } = source.root;
  const mayCycle = (each: Statement): boolean =>
    each.kind === "import" &&
    !/^\w+ type\b/.test(textOf(source, each)) &&
    !/^node:/.test(each.modules[0]?.module ?? "");
  if (!statements.some(mayCycle)) return false;
  const pending = new Set(nodes);
  for (const node of pending) {
    const holder = statements.find((each) => contains(each, node));
    if (holder?.kind !== "function" && holder?.kind !== "statement") continue;
    if (source.text.startsWith("export", holder.start)) return true;
    if (holder.kind === "function")
      for (const name of scopes.bindingOf(holder.name)?.references ?? []) pending.add(name);
  }
  return false;
}

/** Whether the file's top level is its own. That of a script is shared with every other script on the page. */
export function isModule({ source, scopes }: Site): boolean {
  const { root, text } = source;
  if (root.statements.some(({ start }) => /^(import|export)[\s{*"']/.test(text.slice(start, start + 7)))) return true;
  const isLoader = (node: Node): boolean =>
    node.kind === "name" && /^(module|exports|require)$/.test(node.name) && !scopes.bindingOf(node);
  // One that first asks whether there is a loader also runs without.
  const asks = findAll(root, "expression").some((each) => each.operator === "typeof" && some(each, isLoader));
  const usesAtOnce = (node: Node): boolean =>
    isLoader(node) ||
    (!/^(function|lambda|if|try|logical|conditional)$/.test(node.kind) && node.children.some(usesAtOnce));
  return !asks && usesAtOnce(root);
}

/** Whether a step only defines things, so that it calls no function and goes on to the next. */
export function isQuiet(node: Node): boolean {
  switch (node.kind) {
    case "function":
    case "lambda":
    case "name":
      return true;
    case "literal":
      return node.children.length === 0;
    case "assign":
      return node.operator === "=" && node.children.every((each) => each === node.annotation || isQuiet(each));
    case "collection":
      return node.type !== "tuple" && node.children.every(isQuiet);
    case "member":
      return /^(assign|bind|member)$/.test(node.parent?.kind ?? "") && isStoredTo(node) && isQuiet(node.object);
    case "expression":
      return node.operator === "=>" && node.children.every(isQuiet);
    case "keyword":
      return node.children.length === 1 && node.children.every(isQuiet);
    default:
      return /^(group|bind)$/.test(node.kind) && node.children.every(isQuiet);
  }
}

function isStoredTo({ parent, start }: Node): boolean {
  if (parent?.kind === "member") return isStoredTo(parent);
  return (parent?.kind === "assign" || parent?.kind === "bind") && parent.start === start;
}

function functionDefinedBy(step: Statement, { scopes }: Site): Binding | undefined {
  if (step.kind === "function") return scopes.bindingOf(step.name);
  if (step.kind !== "assign" || step.operator !== "=" || !step.value) return;
  const [target, value] = [only(step.targets), ungrouped(step.value)];
  const isFunction = value.kind === "lambda" || (value.kind === "expression" && value.children[0]?.kind === "function");
  return isFunction && target?.kind === "name" && target.declares ? scopes.bindingOf(target) : undefined;
}
