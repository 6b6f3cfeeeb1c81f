import { changes, isLiveAfter, isLiveOnError, readsIncoming } from "../../../languages/syntax/data-flow.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Statement } from "../../../languages/syntax/tree.ts";
import { contains, enclosing } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Setting, Stock } from "../cut.ts";
import { landingsOf } from "../exits.ts";
import { declarationsOf, isVar } from "./declarations.ts";
import { isTiedDown, isUnsetBefore, resistsCopying, sharesWithClosure, suspensionIn } from "./hazards.ts";
import { seatInside, seatOutside } from "./seat.ts";

const MOST_SHOWN = 4;

/** Where the statements can go in JavaScript. A nested function shares its caller's variables, and need not be handed them. */
export function javascriptSetting(stock: Stock, site: Site, isNested: boolean): Setting | undefined {
  const { statements, range, home, exit, used, assigned } = stock;
  const first = statements[0] as Statement;
  const own = used.filter(({ scope }) => scope.node === home);
  const outer = used.filter((each) => !own.includes(each));
  const suspends = suspensionIn(statements, home, exit);
  if (
    suspends === "unfit" ||
    isTiedDown(
      statements,
      home,
      assigned.filter((each) => own.includes(each)),
    )
  )
    return undefined;
  const seat = isNested ? seatInside(statements, home, site) : seatOutside(statements, home, outer, site);
  if (!seat) return undefined;

  const isDeclaredInside = (local: Binding): boolean => declarationsOf(local).some((name) => contains(range, name));
  const isTemporary = (local: Binding): boolean =>
    !local.isCaptured &&
    !readsIncoming(statements, local) &&
    !isLiveOnError(first, local) &&
    !landingsOf(statements, exit).some((landing) => isLiveAfter(landing, local));
  const ownCopies = own.filter((local) => !isNested || local.within || isDeclaredInside(local) || isTemporary(local));
  // What it only reads, and may differ from one call to the next, is better seen in its signature.
  const changing = own.filter(
    (local) =>
      !ownCopies.includes(local) && !assigned.includes(local) && !local.isCaptured && changesBetweenCalls(local, first),
  );
  const locals = changing.length <= MOST_SHOWN ? [...ownCopies, ...changing] : ownCopies;
  if (locals.some((local) => sharesWithClosure(local, statements, range) || resistsCopying(local, home, range)))
    return undefined;
  // While the new function waits, other code runs, and a function is better called than handed over.
  if (
    locals.some(
      (local) => (suspends && local.isCaptured && !isConstant(local)) || isFunctionOutside(local, isDeclaredInside),
    )
  )
    return undefined;
  const startsAfresh = (local: Binding): boolean =>
    (isDeclaredInside(local) && !isVar(local) && declarationsOf(local).every((name) => contains(range, name))) ||
    local.references.every((name) => contains(range, name) && local.isCaptured) ||
    isUnsetBefore(first, local);
  return { seat, suspends, locals, fresh: locals.filter(startsAfresh) };
}

function isConstant(local: Binding): boolean {
  return local.references.filter(({ use }) => use !== "read").length === 1;
}

function isFunctionOutside(local: Binding, isDeclaredInside: (local: Binding) => boolean): boolean {
  return declarationsOf(local).some(({ declares }) => declares === "function") && !isDeclaredInside(local);
}

function changesBetweenCalls({ references }: Binding, first: Statement): boolean {
  const outermost = enclosing(first).findLast(({ kind }) => kind === "loop");
  return outermost !== undefined && references.some((name) => changes(name) && contains(outermost, name));
}
