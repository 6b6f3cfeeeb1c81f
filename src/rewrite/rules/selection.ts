import type { Block, Expression, If, Name, Statement } from "../../languages/syntax/tree.ts";
import { chain, isChained, only, siblings, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import { assigned, integerOf, isBare, localOf, provenType, returned } from "./shapes.ts";

/** Branches that each compare one variable with constants, and then do the same thing with a value. */
export interface Selection {
  subject: Name;
  /** Whether looking the subject up cannot fail. A list equals no key, but has no hash. */
  isHashable: boolean;
  rows: { keys: Expression[]; value: Expression }[];
  /** What every branch does: `return `, `rate = ` or nothing, before its value. */
  lead: string;
  returns: boolean;
  otherwise?: Block;
  last: If;
}

/** Reads an `elif` chain, or a run of `if`s that all return, from its first link. */
export function asSelection(first: If, site: Site): Selection | undefined {
  const opening = isChained(first) ? undefined : rowOf(first, site);
  if (!opening) return;
  const { subject, lead, returns } = opening;
  const continues = (link: Statement | undefined): link is If => {
    const rows = link?.kind === "if" ? chain(link).map((each) => rowOf(each, site)) : [undefined];
    return rows.every((row) => row?.subject.name === subject.name && row.lead === lead);
  };
  const isOpen = (link: If): boolean => returns && !chain(link).at(-1)?.otherwise;
  const { before, after } = siblings(first);
  const previous = before.at(-1);
  if (!continues(first) || (continues(previous) && isOpen(previous))) return;
  const run = [first];
  for (const next of after) {
    if (!isOpen(run.at(-1) as If) || !continues(next)) break;
    run.push(next);
  }

  const [links, last] = [run.flatMap(chain), run.at(-1) as If];
  const rows = links.flatMap((link) => rowOf(link, site) ?? []);
  const identities = rows.flatMap(({ keys }) => keys.map((key) => identity(key, site)));
  // Of two equal keys a chain takes the first, and a table the last.
  if (identities.includes(undefined) || new Set(identities).size < identities.length) return;
  const isHashable = /^(str|int|bool)$/.test(provenType(subject, site) ?? "");
  // The `try` that an unknown subject needs is only worth it for a longer chain.
  if (rows.length < (isHashable ? 3 : 4) || !isBare(first, last, site)) return;
  if (!isHashable && !["KeyError", "TypeError"].every((name) => site.scopes.isBuiltin(name, first))) return;
  const otherwise = links.at(-1)?.otherwise as Block | undefined;
  return { subject, isHashable, rows, lead, returns, otherwise, last };
}

/** The value of the fall-through case, if it does what the branches do; and the statement that the selection ends with. */
export function fallThrough(
  { otherwise, last, lead, returns }: Selection,
  site: Site,
): { value: Expression; end: Statement } | undefined {
  const [next] = siblings(last).after;
  const follows = !otherwise && returns && next && isBare(last, next, site);
  const action = actionOf(follows ? next : only(otherwise?.statements ?? []));
  return action?.lead === lead ? { value: action.value, end: follows ? next : last } : undefined;
}

type Action = Pick<Selection, "lead" | "returns"> & { value: Expression };

function rowOf({ test, body }: If, site: Site): (Action & { subject: Name; keys: Expression[] }) | undefined {
  const action = actionOf(only(body.statements));
  if (!action) return;
  const whole = ungrouped(test);
  const tests = (whole.kind === "logical" && whole.operator === "or" ? whole.operands : [whole]).map(comparison);
  const subject = tests[0]?.subject;
  // An attribute may be a property, which the chain runs once for each test.
  if (!subject || !localOf(subject, site) || tests.some((each) => each?.subject.name !== subject.name)) return;
  return { ...action, subject, keys: tests.flatMap((each) => each?.keys ?? []) };
}

function comparison(test: Expression): { subject: Name; keys: Expression[] } | undefined {
  const node = ungrouped(test);
  if (node.kind !== "compare") return;
  const [subject, other] = node.operands as [Expression, Expression];
  const operator = only(node.operators);
  if (subject.kind !== "name") return;
  if (operator === "==") return { subject, keys: [other] };
  // `in` a set raises for a list, where `in` a tuple does not.
  const isListed = operator === "in" && other.kind === "collection" && /^(tuple|list)$/.test(other.type);
  return isListed ? { subject, keys: other.children as Expression[] } : undefined;
}

function actionOf(statement: Statement | undefined): Action | undefined {
  const [result, given] = [returned(statement), assigned(statement)];
  if (result) return { lead: "return ", returns: true, value: result };
  if (statement?.kind === "evaluate") return { lead: "", returns: false, value: statement.value };
  // Storing an attribute runs code, whose KeyError would pass for a missing key.
  if (given?.target.kind === "name") return { lead: `${given.target.name} = `, returns: false, value: given.value };
  return undefined;
}

/** Equal for equal keys. Only integers and plain strings have one: `True` and `1.0` both equal `1`. */
function identity(key: Expression, site: Site): string | undefined {
  const text = textOf(site.source, key);
  if (integerOf(key, site) !== undefined || /^0x[\da-f]{1,12}$/i.test(text)) return String(Number(text));
  const inside = /^(["'])((?:(?!\1)[^\\\t\n]|\\[nrt\\])*)\1$/.exec(text)?.[2];
  return inside === undefined ? undefined : `"${inside}`;
}
