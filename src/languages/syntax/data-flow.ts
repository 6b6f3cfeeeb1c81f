import { alwaysLeaves, isEndless } from "./control-flow.ts";
import type { Binding, Scopes } from "./scopes.ts";
import type { Name, Node, Statement } from "./tree.ts";
import { contains, enclosing, findAll, siblings } from "./walk.ts";

/** Whether the variable's value is still wanted at each place where control can go next. */
interface Wanted {
  next: boolean;
  break: boolean;
  continue: boolean;
  return: boolean;
  raise: boolean;
}

/** Whether the value that the variable has when this statement ends may be read, a loop's next turn included. */
export function isLiveAfter(statement: Statement, binding: Binding): boolean {
  return wantedAround(statement, binding).next;
}

/** Whether a handler, a cleanup or the code after them may read the variable if this statement raises. */
export function isLiveOnError(statement: Statement, binding: Binding): boolean {
  return wantedAround(statement, binding).raise;
}

/** Whether these statements may read the value that the variable had before them. */
export function readsIncoming(statements: Node[], binding: Binding): boolean {
  return liveness(binding, () => {})(statements, everywhere(false));
}

/** The variables that some path through this code binds or deletes. */
export function maybeAssigned(nodes: Node[], scopes: Scopes): Binding[] {
  const names = nodes.flatMap((node) => findAll(node, "name")).filter(changes);
  return [...new Set(names.flatMap((name) => scopes.bindingOf(name) ?? []))];
}

/** Whether the variable has been given a value on every path that reaches the end of this code. */
export function definitelyAssigns(nodes: Node[], binding: Binding): boolean {
  const mayUnbind = binding.references.some((name) => unbinds(name) && nodes.some((node) => contains(node, name)));
  return !mayUnbind && nodes.some((node) => assigns(node, binding));
}

/** Whether a local variable has a value on every path that reaches this statement. */
export function isBoundBefore(statement: Statement, binding: Binding): boolean {
  if (binding.references.some(unbinds)) return false;
  return [statement, ...enclosing(statement)].some((node) => {
    const { parent } = node;
    if (parent?.kind === "block") return siblings(node as Statement).before.some((each) => assigns(each, binding));
    if (parent?.kind === "function") return parent.parameters.some(({ name }) => binding.references.includes(name));
    if (parent?.kind === "loop") return parent.body === node && !!parent.target && assigns(parent.target, binding);
    if (parent?.kind === "with") return parent.head.some((item) => assigns(item, binding));
    if (parent?.kind === "try") return parent.otherwise === node && assigns(parent.body, binding);
    return parent?.kind === "if" && assigns(parent.test, binding);
  });
}

export function referencesIn(node: Node, binding: Binding): Name[] {
  return binding.references.filter((name) => contains(node, name));
}

/** A function's own variable, which no other code can see. */
export function isPrivateLocal(binding: Binding | undefined): binding is Binding {
  return binding?.scope.kind === "function" && !binding.isCaptured;
}

export function changes({ use }: Name): boolean {
  return use === "write" || use === "update" || use === "delete";
}

function unbinds(name: Name): boolean {
  return name.use === "delete" || (name.use === "write" && name.parent?.parent?.kind === "handler");
}

function assigns(node: Node | undefined, binding: Binding): boolean {
  const completes = (branch: Node | undefined): boolean => alwaysLeaves(branch) || assigns(branch, binding);
  if (!node) return false;
  switch (node.kind) {
    case "comprehension":
    case "lambda":
      return false;
    case "name":
      return changes(node) && binding.references.includes(node);
    case "if":
      return assigns(node.test, binding) || (completes(node.body) && completes(node.otherwise));
    case "try": {
      const succeeding = completes(node.body) || completes(node.otherwise);
      return assigns(node.cleanup, binding) || (succeeding && node.handlers.every(({ body }) => completes(body)));
    }
    case "match":
      return node.cases.some(({ matchesAll }) => matchesAll) && node.cases.every(({ body }) => completes(body));
    case "function":
    case "class":
      return assigns(node.name, binding);
    case "with":
      // Any manager but a lock or a file may swallow an error, and skip the rest of its body.
      return (node.head.some(swallows) ? node.head.slice(0, 1) : node.children).some((child) =>
        assigns(child, binding),
      );
    case "loop":
    case "logical":
    case "compare":
    case "conditional":
      // Only the first part is sure to run to its end.
      return assigns(node.children[0], binding);
    case "statement":
      // An assertion may be switched off.
      return false;
    default:
      return node.children.some((child) => assigns(child, binding));
  }
}

function swallows(manager: Node): boolean {
  // Only its own name counts: `suppress(errors.Deadlock)` is no lock.
  if (manager.kind === "name" || manager.kind === "member")
    return !/(?<![bc])lock$|mutex$|^open$|^closing$/i.test(manager.name);
  const [inner] = manager.children;
  return !inner || !/^(call|group|expression)$/.test(manager.kind) || swallows(inner);
}

function wantedAround(statement: Statement, binding: Binding): Pick<Wanted, "next" | "raise"> {
  const { node: home } = binding.scope;
  if (!isPrivateLocal(binding) || home.kind !== "function") return everywhere(true);
  const found = { next: false, raise: false };
  liveness(binding, (node, wanted) => {
    if (node !== statement) return;
    found.next ||= wanted.next;
    found.raise ||= wanted.raise;
  })([home.body], everywhere(false));
  return found;
}

function everywhere(wanted: boolean): Wanted {
  return { next: wanted, break: wanted, continue: wanted, return: wanted, raise: wanted };
}

/** A backward pass for one variable. It answers whether the variable is live where the given code starts. */
function liveness(
  binding: Binding,
  observe: (node: Node, wanted: Wanted) => void,
): (nodes: Node[], wanted: Wanted) => boolean {
  const reads = binding.references.filter(({ use }) => use === "read" || use === "update" || use === "delete");

  function sequence(nodes: (Node | undefined)[], wanted: Wanted): boolean {
    return nodes.reduceRight((next, node) => (node ? before(node, { ...wanted, next }) : next), wanted.next);
  }

  function before(node: Node, wanted: Wanted): boolean {
    observe(node, wanted);
    const leadingTo = (nodes: (Node | undefined)[], next: boolean): boolean => sequence(nodes, { ...wanted, next });
    switch (node.kind) {
      case "block":
        return sequence(node.statements, wanted);
      case "if":
        return leadingTo(
          [node.test],
          [node.body, node.otherwise].map((each) => sequence([each], wanted)).includes(true),
        );
      case "loop": {
        const done = sequence([node.otherwise], wanted) && !isEndless(node);
        const turn = (again: boolean): boolean => {
          const body = sequence([node.target, node.body], {
            ...wanted,
            next: again,
            continue: again,
            break: wanted.next,
          });
          return node.target ? body || done : leadingTo([node.head], body || done);
        };
        const atTop = turn(false) && turn(true);
        return node.target ? leadingTo([node.head], atTop) : atTop;
      }
      case "try": {
        const [ifWanted, ifNot] = [true, false].map((next) => leadingTo([node.cleanup], next));
        const through = Object.entries(wanted).map(([exit, is]) => [exit, is ? ifWanted : ifNot]);
        const inner = Object.fromEntries(through) as Wanted;
        const caught = node.handlers.map(({ children }) => sequence(children, inner)).includes(true);
        return before(node.body, { ...inner, next: sequence([node.otherwise], inner), raise: inner.raise || caught });
      }
      case "with":
        // The manager may swallow an exception and carry on after the block.
        return sequence(node.children, { ...wanted, raise: wanted.raise || wanted.next });
      case "match": {
        const cases = node.cases.map(({ children }) => sequence(children, wanted));
        return leadingTo(node.head, cases.includes(true) || wanted.next);
      }
      default: {
        if (wanted.raise || reads.some((name) => contains(node, name))) return true;
        return node.kind === "jump" ? wanted[node.form] : wanted.next && !assigns(node, binding);
      }
    }
  }
  return sequence;
}
