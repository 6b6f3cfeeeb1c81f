import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Name, Node, Statement } from "../../../languages/syntax/tree.ts";
import { contains, enclosing, functionsIn, some, textOf } from "../../../languages/syntax/walk.ts";
import { remembered } from "../../../run/remember.ts";
import type { Site } from "../../rule.ts";

/** Objects that do something when the last reference to them goes, which a new function would bring forward. */
const FINALISED = /temp|open|lock|sock|connect|mmap|weak|handle|executor|pool/i;

/** Whether nothing in these statements depends on the very frame that they run in. */
export function canMove(statements: Statement[], site: Site): boolean {
  const { source } = site;
  const [first, last] = [statements[0], statements.at(-1)] as [Statement, Statement];
  const counting = countsFrames(site.file);
  const range = { start: first.start, end: last.end };
  const isHazard = (node: Node): boolean => {
    switch (node.kind) {
      case "declare":
      // Its qualified name would change.
      case "class":
      case "function":
        return true;
      case "keyword":
        return node.name === "stacklevel";
      case "name":
        return node.use === "delete" || counting.has(node.name) || isHeldAlive(node, site);
      case "member":
        return (
          counting.has(node.name) ||
          (/^(exc_info|(print|extract|format)_stack|stack)$/.test(node.name) && node.parent?.kind === "call")
        );
      case "call":
        // A warning's third argument is its stack level, under whatever name `warn` was imported.
        return (
          node.args.filter(({ kind }) => kind !== "keyword").length > 2 &&
          [node.callee, node.args[1] as Node].some((part) => /(warn|Warning)$/.test(textOf(source, part)))
        );
      case "jump":
        // A bare `raise` belongs with the handler that says what it raises.
        return (
          node.form === "raise" &&
          !node.value &&
          !enclosing(node).some((outer) => outer.kind === "handler" && contains(range, outer))
        );
      default:
        return false;
    }
  };
  return !statements.some((statement) => some(statement, isHazard));
}

/** `super()` and mangled names mean something only inside their class. */
export function needsItsClass(statement: Statement): boolean {
  return some(
    statement,
    (node) =>
      (node.kind === "name" || node.kind === "member" || node.kind === "keyword") &&
      (/^__(?!.*__$)/.test(node.name ?? "") || (node.kind === "name" && /^(super|__class__)$/.test(node.name))),
  );
}

/** Whether a closure and the moved code would stop seeing one and the same variable. */
export function sharesWithClosure(local: Binding, statements: Statement[], isAssignedInside: boolean): boolean {
  if (!local.isCaptured) return false;
  const [first, last] = [statements[0], statements.at(-1)] as [Statement, Statement];
  const writes = local.references.filter((name) => changes(name) || name.use === "redirect");
  const isRepeated = (node: Node): boolean => enclosing(node).some(({ kind }) => kind === "loop");
  if (!isAssignedInside) return writes.length > 1 || writes.some(isRepeated);
  // Closures made in different turns of a loop share one variable, and would each get their own.
  return isRepeated(first) || !local.references.every((name) => contains({ start: first.start, end: last.end }, name));
}

function isHeldAlive(name: Name, { source, scopes }: Site): boolean {
  const { parent } = name;
  if (name.use !== "write" || parent?.kind !== "assign" || parent.value?.kind !== "call") return false;
  // A result that nothing reads is kept for a reason.
  const isNeverRead =
    parent.targets.includes(name) && scopes.bindingOf(name)?.references.every(({ use }) => use === "write");
  return isNeverRead || FINALISED.test(textOf(source, parent.value.callee).split(".").at(-1) ?? "");
}

/** The file's functions that look up the stack, and so would notice one more frame. */
const countsFrames = remembered(({ source, scopes }: Site["file"]): Set<string> => {
  const looksUp = (node: Node): boolean =>
    node.kind === "keyword" ? node.name === "stacklevel" : node.kind === "member" && scopes.rules.inspectsFrame(node);
  return new Set(
    functionsIn(source.root).flatMap(({ node }) =>
      some(node, looksUp) && /^_(?!_)|warn|deprecat/.test(node.name.name) ? node.name.name : [],
    ),
  );
});
