import { remembered } from "../../run/remember.ts";
import { alwaysLeaves, breaks, isEndless } from "./control-flow.ts";
import type { Binding, Scopes } from "./scopes.ts";
import type { FunctionNode, Loop, Match, Name, Node, Statement } from "./tree.ts";
import { contains, enclosing, namesIn, only, siblings } from "./walk.ts";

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
  const isRead = (statement: Node): boolean =>
    binding.references.some((name) => name.use !== "write" && contains(statement, name));
  return liveness(binding, () => {})(statements.slice(0, statements.findLastIndex(isRead) + 1), everywhere(false));
}

/** The variables that some path through this code binds or deletes. */
export function maybeAssigned(nodes: Node[], scopes: Scopes): Binding[] {
  const names = nodes.flatMap(namesIn).filter(changes);
  return [...new Set(names.flatMap((name) => scopes.bindingOf(name) ?? []))];
}

/** Whether the variable has been given a value on every path that reaches the end of this code. */
export function definitelyAssigns(nodes: Node[], binding: Binding): boolean {
  const mayUnbind = binding.references.some((name) => unbinds(name) && nodes.some((node) => contains(node, name)));
  return !mayUnbind && nodes.some((node) => assigns(node, binding));
}

/** Whether a local variable has a value on every path that reaches this statement. */
export function isBoundBefore(statement: Statement, binding: Binding): boolean {
  const declaration = binding.references.find(({ declares }) => declares);
  if (declaration) return isDeclaredBefore(statement, declaration, binding);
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

/** A `var` is undefined until it is set, but a `let` cannot be read before its declaration, which a case may skip. */
function isDeclaredBefore(statement: Statement, declaration: Name, { within }: Binding): boolean {
  if (/^(var|function|parameter)$/.test(declaration.declares ?? "")) return true;
  const skipped = within?.kind === "match" && within.cases.find((each) => contains(each, declaration));
  if (skipped && !contains(skipped, statement)) return false;
  return (declaration.parent?.kind === "assign" ? declaration.parent : declaration).end <= statement.start;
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

/** The one place that sets a variable, if there is just one. */
export function soleWrite(variable: Binding | undefined): Name | undefined {
  return only(variable?.references.filter(changes) ?? []);
}

function unbinds(name: Name): boolean {
  return name.use === "delete" || (name.use === "write" && name.parent?.parent?.kind === "handler");
}

function assigns(node: Node | undefined, binding: Binding): boolean {
  const completes = (branch: Node | undefined): boolean => alwaysLeaves(branch) || assigns(branch, binding);
  if (!node) return false;
  const branches =
    node.kind === "if" || node.kind === "try" || node.kind === "match" || node.kind === "block" || node.kind === "with";
  if (!branches && !binding.references.some((name) => contains(node, name))) return false;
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
      if (node.fallsThrough) return assignsInEveryCase(node, binding);
      return node.cases.some(({ matchesAll }) => matchesAll) && node.cases.every(({ body }) => completes(body));
    case "function":
    case "class":
      return assigns(node.name, binding);
    case "call":
    case "index":
      return (mayStopShort(node) ? node.children.slice(0, 1) : node.children).some((child) => assigns(child, binding));
    case "expression": {
      const sure =
        node.operator === "??" ? node.children.slice(0, 1) : node.children.slice(Number(node.operator === "default"));
      return sure.some((child) => assigns(child, binding));
    }
    case "bind":
      // In `a ||= (b = 1)` the right side may not run.
      return node.children.some(
        (child, index) => (index === 0 || child.start === node.start) && assigns(child, binding),
      );
    case "with":
      if (node.label) return false;
      // Any manager but a lock or a file may swallow an error, and skip the rest of its body.
      return (node.head.some(swallows) ? node.head.slice(0, 1) : node.children).some((child) =>
        assigns(child, binding),
      );
    case "loop":
      return node.form !== "do" && (assigns(node.init, binding) || assigns(node.head, binding));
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

function assignsInEveryCase({ cases }: Match, binding: Binding): boolean {
  const settles = cases.map(({ body: { statements } }, index) => {
    const firstBreak = statements.findIndex((each) => breaks([each]));
    const sure = firstBreak < 0 ? statements : statements.slice(0, firstBreak);
    const runsOn = firstBreak < 0 && index < cases.length - 1;
    return runsOn || sure.some((each) => assigns(each, binding) || alwaysLeaves(each));
  });
  return cases.some(({ matchesAll }) => matchesAll) && settles.every(Boolean);
}

/** After `?.` the rest of a chain may not run. */
function mayStopShort(node: Node | undefined): boolean {
  if (node?.kind === "expression" && node.operator === "TSNonNullExpression") return mayStopShort(node.children[0]);
  const isLink = node?.kind === "call" || node?.kind === "index" || node?.kind === "member";
  return isLink && (node.isOptional === true || mayStopShort(node.children[0]));
}

function swallows(manager: Node): boolean {
  // Only its own name counts: `suppress(errors.Deadlock)` is no lock.
  if (manager.kind === "name" || manager.kind === "member")
    return !/(?<![bc])lock$|mutex$|^open$|^closing$/i.test(manager.name);
  const [inner] = manager.children;
  return !inner || !/^(call|group|expression)$/.test(manager.kind) || swallows(inner);
}

type Around = Pick<Wanted, "next" | "raise">;

/** One pass answers for every statement, and the search for a cut asks about many. */
const passOf = remembered((binding: Binding): Map<Node, Around> => {
  const found = new Map<Node, Around>();
  liveness(binding, (node, { next, raise }) => {
    const known = found.get(node);
    if (next || raise) found.set(node, { next: next || !!known?.next, raise: raise || !!known?.raise });
  })([(binding.scope.node as FunctionNode).body], everywhere(false));
  return found;
});

function wantedAround(statement: Statement, binding: Binding): Around {
  if (!isPrivateLocal(binding) || binding.scope.node.kind !== "function") return everywhere(true);
  return passOf(binding).get(statement) ?? everywhere(false);
}

function everywhere(wanted: boolean): Wanted {
  return { next: wanted, break: wanted, continue: wanted, return: wanted, raise: wanted };
}

function withNext(wanted: Wanted, next: boolean): Wanted {
  return wanted.next === next ? wanted : { ...wanted, next };
}

/** A backward pass for one variable. It answers whether the variable is live where the given code starts. */
function liveness(
  binding: Binding,
  observe: (node: Node, wanted: Wanted) => void,
): (nodes: Node[], wanted: Wanted) => boolean {
  const reads = binding.references.filter(({ use }) => use === "read" || use === "update" || use === "delete");

  function sequence(nodes: (Node | undefined)[], wanted: Wanted): boolean {
    return nodes.reduceRight((next, node) => (node ? before(node, withNext(wanted, next)) : next), wanted.next);
  }

  function before(node: Node, wanted: Wanted): boolean {
    observe(node, wanted);
    const leadingTo = (nodes: (Node | undefined)[], next: boolean): boolean => sequence(nodes, withNext(wanted, next));
    switch (node.kind) {
      case "block":
        return sequence(node.statements, wanted);
      case "if":
        return leadingTo(
          [node.test],
          [node.body, node.otherwise].map((each) => sequence([each], wanted)).includes(true),
        );
      case "loop":
        return beforeLoop(node, wanted);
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
        if (node.fallsThrough) return beforeSwitch(node, wanted);
        const cases = node.cases.map(({ children }) => sequence(children, wanted));
        return leadingTo(node.head, cases.includes(true) || wanted.next);
      }
      default: {
        if (wanted.raise || readsFirst(node)) return true;
        if (node.kind !== "jump") return wanted.next && !assigns(node, binding);
        // Where a label leads is not followed, so any read that the variable has may come next.
        return node.label ? reads.length > 0 : wanted[node.form];
      }
    }
  }

  function beforeLoop(node: Loop, wanted: Wanted): boolean {
    const leadingTo = (nodes: (Node | undefined)[], next: boolean): boolean => sequence(nodes, { ...wanted, next });
    const done = sequence([node.otherwise], wanted) && !isEndless(node);
    const beforeBody = (again: boolean): boolean =>
      sequence([node.target, node.body], { ...wanted, next: again, continue: again, break: wanted.next });
    const turn = (again: boolean): boolean => {
      if (node.form === "do") return beforeBody(leadingTo([node.head], again || done));
      const body = beforeBody(leadingTo([node.step], again));
      return node.target ? body || done : leadingTo([node.head], body || done);
    };
    const atTop = turn(false) && turn(true);
    return leadingTo([node.target ? node.head : node.init], atTop);
  }

  function beforeSwitch({ head, cases }: Match, wanted: Wanted): boolean {
    let [next, isEntered] = [wanted.next, wanted.next && !cases.some(({ matchesAll }) => matchesAll)];
    for (const { head: tests, body } of cases.toReversed()) {
      next = before(body, { ...wanted, next, break: wanted.next });
      isEntered ||= next || tests.some(readsFirst);
    }
    return sequence(head, { ...wanted, next: isEntered });
  }

  /** Not so in `(match = find()) && match[1]`, where the read sees the new value. */
  function readsFirst(node: Node): boolean {
    if (!reads.some((name) => contains(node, name))) return false;
    if (!/^(variables|logical|group|not|compare|evaluate|assign|bind|name)$/.test(node.kind)) return true;
    for (const child of node.children) {
      if (readsFirst(child)) return true;
      if (assigns(child, binding)) return false;
    }
    return node.kind === "name";
  }
  return sequence;
}
