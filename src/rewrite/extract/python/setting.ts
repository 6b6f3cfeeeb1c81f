import type { ClassNode, FunctionNode, Statement } from "../../../languages/syntax/tree.ts";
import { enclosing, findAll } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut, Setting, Stock } from "../cut.ts";
import { canMove, needsItsClass, sharesWithClosure } from "./hazards.ts";
import { decoratorsOf, receiverOf } from "./home.ts";

/** Where the statements can go in Python: beside their function, or with `outside` beside that class. */
export function pythonSetting(stock: Stock, site: Site, outside?: ClassNode): Setting | undefined {
  const { statements, home, used, assigned } = stock;
  if (outside && statements.some(needsItsClass)) return undefined;
  const receiver = outside ? undefined : receiverOf(home, site);
  if (receiver === "unfit" || !canMove(statements, site)) return undefined;
  // A global, or a variable of a function further out.
  if (assigned.some(({ scope }) => scope.node !== home)) return undefined;
  if (used.some(({ scope }) => scope.kind === "function" && scope.node !== home)) return undefined;
  const locals = used.filter(({ scope }) => scope.node === home);
  if (locals.some((local) => sharesWithClosure(local, statements, assigned.includes(local)))) return undefined;
  if (receiver?.binding && assigned.includes(receiver.binding)) return undefined;
  const suspends = suspensionIn(statements, home, site);
  return suspends === "unfit" ? undefined : { receiver, outside, suspends, locals, fresh: [] };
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
