import {
  definitelyAssigns,
  isBoundBefore,
  isLiveAfter,
  isLiveOnError,
  maybeAssigned,
  readsIncoming,
} from "../../languages/syntax/data-flow.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { ClassNode, FunctionNode, Statement } from "../../languages/syntax/tree.ts";
import { contains, enclosing, findAll } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import { type Exit, exitOf, landingsOf } from "./exits.ts";
import { canMove, needsItsClass, sharesWithClosure } from "./hazards.ts";
import { decoratorsOf, type Receiver, receiverOf } from "./home.ts";

export const MOST_INPUTS: number = 5;
const MOST_OUTPUTS = 2;

/** Statements that can become a function of their own, and what would have to cross the cut. */
export interface Cut {
  statements: Statement[];
  home: FunctionNode;
  /** Set in a class. */
  receiver?: Receiver;
  usesReceiver: boolean;
  /** Set if the new function goes beside this class, and takes the object like any other input. */
  outside?: ClassNode;
  /** Without the receiver. The home's own parameters come first, in their order. */
  inputs: Binding[];
  outputs: Binding[];
  exit: Exit;
  suspends?: "await" | "yield";
}

/** Undefined where moving these neighbouring statements could change what the code does, or needs too wide a cut. */
export function cutOf(statements: Statement[], site: Site, outside?: ClassNode): Cut | undefined {
  const [first, last] = [statements[0], statements.at(-1)];
  const home = first && enclosing(first).at(-1);
  if (!first || !last || home?.kind !== "function") return undefined;
  if (outside && statements.some(needsItsClass)) return undefined;
  const receiver = outside ? undefined : receiverOf(home, site);
  const exit = exitOf(statements, site);
  if (receiver === "unfit" || !exit || !canMove(statements, home, site)) return undefined;

  const range = { start: first.start, end: last.end };
  const used = new Set(
    statements.flatMap((each) => findAll(each, "name")).flatMap((name) => site.scopes.bindingOf(name) ?? []),
  );
  const assigned = maybeAssigned(statements, site.scopes).filter(({ scope }) => !contains(range, scope.node));
  // A global, or a variable of a function further out.
  if (assigned.some(({ scope }) => scope.node !== home)) return undefined;
  if ([...used].some(({ scope }) => scope.kind === "function" && scope.node !== home && !contains(range, scope.node)))
    return undefined;
  const locals = [...used].filter(({ scope }) => scope.node === home);
  if (locals.some((local) => sharesWithClosure(local, statements, assigned.includes(local)))) return undefined;

  const escaping = assigned.filter((local) => !local.isCaptured);
  // A handler would see the old value, where it used to see the new one.
  if (escaping.some((local) => isLiveOnError(first, local))) return undefined;
  const landings = landingsOf(statements, exit);
  const outputs = escaping.filter((local) => landings.some((landing) => isLiveAfter(landing, local)));
  if (outputs.length > (exit.form === "signal" || exit.form === "optional" ? 0 : MOST_OUTPUTS)) return undefined;

  const mayKeepItsValue = (local: Binding): boolean =>
    outputs.includes(local) &&
    !definitelyAssigns(
      statements.filter(({ end }) => end <= (exit.jumps[0]?.start ?? last.end)),
      local,
    );
  const needed = locals.filter(
    (local) =>
      (local.isCaptured && !assigned.includes(local)) || readsIncoming(statements, local) || mayKeepItsValue(local),
  );
  const inputs = needed.filter((local) => local !== receiver?.binding).sort(inOrderOfBirth);
  if (inputs.length > MOST_INPUTS || !inputs.every((local) => isBoundBefore(first, local))) return undefined;
  if (receiver?.binding && assigned.includes(receiver.binding)) return undefined;

  const suspends = suspensionIn(statements, home, site);
  const isPlainCall = outputs.length === 0 && exit.form === "next";
  if (suspends === "unfit" || (suspends === "yield" && !isPlainCall)) return undefined;
  const usesReceiver =
    needed.length > inputs.length ||
    statements.some((each) => findAll(each, "name").some(({ name }) => name === "super"));
  return {
    statements,
    home,
    receiver,
    usesReceiver,
    outside,
    inputs,
    outputs: outputs.sort(inOrderOfBirth),
    exit,
    suspends,
  };
}

function inOrderOfBirth(one: Binding, other: Binding): number {
  return (one.references[0]?.start ?? 0) - (other.references[0]?.start ?? 0);
}

function suspensionIn(statements: Statement[], home: FunctionNode, { source }: Site): Cut["suspends"] | "unfit" {
  const own = statements.flatMap((each) => findAll(each, "suspend")).filter((node) => enclosing(node).at(-1) === home);
  const yields = own.filter(({ form }) => form === "yield");
  const text = source.text.slice(statements[0]?.start, statements.at(-1)?.end);
  // The words may only stand in a comment, but an `await` too many does no harm in a coroutine.
  const awaits = own.length > yields.length || (home.isAsync && /\basync\s+(for|with)\b/.test(text));
  if (yields.length === 0 && !awaits) return undefined;
  // A StopIteration cannot pass through a generator or a coroutine to the handler that expects it.
  const isGuarded = enclosing(statements[0] as Statement).some(
    (node) => node.kind === "try" && /StopIteration/.test(source.text.slice(node.body.end, node.end)),
  );
  const isCoroutine = home.isAsync || /coroutine/.test(decoratorsOf(home, source));
  if (isGuarded || (yields.length > 0 && isCoroutine)) return "unfit";
  return awaits ? "await" : "yield";
}
