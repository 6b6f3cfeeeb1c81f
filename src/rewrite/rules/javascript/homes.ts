import { changes, readsIncoming } from "../../../languages/syntax/data-flow.ts";
import { startsLine } from "../../../languages/syntax/lines.ts";
import { commentsAbove, standsAlone } from "../../../languages/syntax/passage.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Block, Loop, Name, Node, Statement } from "../../../languages/syntax/tree.ts";
import { contains, enclosing, findAll } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import { hasComments, isBareDeclaration } from "../branches.ts";
import { isQuiet, stepsOf, stepsReaching } from "./loading.ts";

/** Where a variable is to be declared, for one stretch of code that shares no value of it with any other. */
export interface Home {
  scope: Block | Loop;
  /** The mention that becomes the declaration; or the statement above which a new one goes. */
  at: Name | Statement;
  isConstant: boolean;
}

/**
 * The narrowest scopes that a variable of `outer` can be split among. None if nothing uses it,
 * and undefined if it is best left as it is. No loop in `closed` may declare it.
 */
export function homesOf(variable: Binding, outer: Block, closed: ReadonlySet<Node>, site: Site): Home[] | undefined {
  const mentions = variable.references.filter((name) => !isBareDeclaration(name) || isExplained(name, site));
  if (mentions.length === 0) return [];
  const within = (node: Node): Name[] => mentions.filter((name) => contains(node, name));

  function split(nodes: Node[]): (Block | Loop)[] | undefined {
    const parts = nodes.filter((node) => within(node).length > 0).map(cover);
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }

  function cover(node: Node): (Block | Loop)[] | undefined {
    if (node.kind === "name") return;
    const narrower = split(node.children);
    if (narrower) return narrower;
    if (node.kind === "loop") {
      const opens = !closed.has(node) && openingNames(node).includes(within(node)[0] as Name);
      return opens && !readsIncoming([node], variable) ? [node] : undefined;
    }
    if (node.kind !== "block" || !canDeclare(node, site)) return;
    const first = node.statements.findIndex((each) => within(each).length > 0);
    return readsIncoming(node.statements.slice(first), variable) ? undefined : [node];
  }

  // A block that runs at most once starts with the variable undefined, and its closures all share one variable.
  let base = outer;
  for (const node of pathTo(mentions[0] as Name, outer)) {
    if (/^(loop|function|lambda|class)$/.test(node.kind) || within(node).length < mentions.length) break;
    if (node.kind === "block" && canDeclare(node, site)) base = node;
  }
  const scopes = (variable.isCaptured ? undefined : split(base.statements)) ?? [base];
  const homes = scopes.map((scope): Home | undefined => {
    const own = within(scope);
    const at = scope.kind === "loop" ? own[0] : placeIn(scope, own, variable, site);
    const isSetThere = at?.kind === "name" && !isBareDeclaration(at) && !(scope.kind === "loop" && scope.init);
    return at && { scope, at, isConstant: isSetThere && own.filter(changes).length === 1 };
  });
  return homes.every((home) => home !== undefined) ? homes : undefined;
}

/** The names that a loop's header sets, if it does nothing else. */
export function openingNames({ target, init }: Loop): Name[] {
  if (target) return findAll(target, "name").filter((name) => name === target || name.declares === "var");
  const parts =
    init?.kind === "variables"
      ? init.declarators
      : init?.kind === "evaluate" && init.value.kind === "expression" && init.value.operator === ","
        ? init.value.children
        : [init];
  const names = parts.map((part) => (part?.kind === "assign" || part?.kind === "bind" ? part.children[1] : undefined));
  const isSet = (name: Node | undefined): name is Name => name?.kind === "name" && name.use === "write";
  return names.every(isSet) ? names : [];
}

function placeIn(block: Block, mentions: Name[], variable: Binding, site: Site): Name | Statement | undefined {
  const steps = stepsOf(block);
  const setter = mentions.find((name) => steps.includes(stepSetting(name) as Statement));
  const step = setter && (stepSetting(setter) as Statement);
  const others = mentions.filter((name) => name !== setter);
  const [first] = stepsReaching(others, block, site);
  if (step) {
    const early = first ? steps.slice(steps.indexOf(first), steps.indexOf(step) + 1) : [];
    const isDirect = (name: Name): boolean => !pathTo(name, block).some(({ kind }) => /^(function|lambda)$/.test(kind));
    const isSeenEarly = others.some((name) => name.start < step.end && isDirect(name));
    if (!isSeenEarly && early.every(isQuiet)) return setter;
    // `let x;` far above `x = 1` says no more than the `var` did.
    if (setter.declares && (variable.isCaptured || first === step)) return;
  }
  const bare = variable.references.find((name) => isBareDeclaration(name) && steps.includes(name.parent as Statement));
  if (variable.isCaptured && bare && !(first && first.start < bare.start)) return bare;
  return first && block.statements.find((each) => contains(each, first));
}

/** The assignment or declarator that could declare this mention. */
function stepSetting(name: Name): Node | undefined {
  if (name.declares) return enclosing(name).find(({ parent }) => parent?.kind === "variables");
  return name.use === "write" && name.parent?.kind === "assign" ? name.parent : undefined;
}

/** A case without braces gets them, unless it has declarations that the other cases can see. */
function canDeclare(block: Block, { source }: Site): boolean {
  if (!block.isOpen) return !block.isBare;
  const isShared = (each: Statement): boolean =>
    each.kind === "function" || each.kind === "class" || (each.kind === "variables" && each.keyword !== "var");
  const hasRoom = startsLine(source.text, block.start) && standsAlone(source, block.statements.at(-1) as Statement);
  return hasRoom && !block.statements.some(isShared);
}

/** A declaration that has a comment stays with it. */
function isExplained(name: Name, site: Site): boolean {
  const statement = name.parent?.parent as Node;
  const isAllBare = statement.kind === "variables" && statement.declarators.every(({ value }) => !value);
  const { start } = name.parent as Node;
  const next = statement.children.find((each) => each.start > start);
  const hasOwn = next
    ? site.source.comments.some((comment) => comment.start > start && comment.start < next.start)
    : hasComments(name, statement, site);
  return hasOwn || commentsAbove(site.source, isAllBare ? statement : name).length > 0;
}

/** From just inside `outer` down to the node. */
function pathTo(node: Node, outer: Node): Node[] {
  return node === outer || !node.parent ? [] : [...pathTo(node.parent, outer), node];
}
