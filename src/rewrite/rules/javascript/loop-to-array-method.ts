import { changes } from "../../../languages/syntax/data-flow.ts";
import type { Expression, Loop, Name, Statement } from "../../../languages/syntax/tree.ts";
import { booleanValue, knownType } from "../../../languages/syntax/values.ts";
import { contains, findAll, only, siblings, some, ungrouped } from "../../../languages/syntax/walk.ts";
import { fits, type Rule, type Site } from "../../rule.ts";
import { hasComments } from "../branches.ts";
import { isBare, returned } from "../shapes.ts";
import { isArray, isDense, isUndisturbed } from "./arrays.ts";

/** One statement that does the work of those from `first` to `last`. */
interface Call {
  method: string;
  code: string;
  first: Statement;
  last: Statement;
}

export const loopToArrayMethod: Rule = {
  name: "loop-to-array-method",
  family: "readability",
  languages: ["javascript"],
  reach: "any function",
  summary:
    "A loop that searches an array, or fills another, becomes `some`, `every`, `find`, `includes`, `map` or `filter`.",
  example: {
    before: `function isBlank(record) {
  for (const value of Object.values(record)) {
    if (value !== "") {
      return false;
    }
  }
  return true;
}
`,
    after: `function isBlank(record) {
  return Object.values(record).every((value) => value === "");
}
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || node.form || node.isAsync || node.target?.kind !== "name") return;
    if (!/^(const|let)$/.test(node.target.declares ?? "") || !isArray(node.head, site)) return;
    if (!isUndisturbed(node.head, node, site) || hasComments(node, node, site) || !suitsCallback(node, site)) return;
    const call = asSearch(node, node.target, site) ?? asFill(node, node.target, site);
    if (!call || !isBare(call.first, call.last, site) || !fits(`${call.code};`, node, site)) return;
    return {
      why: `The loop did what \`${call.method}\` does.`,
      edits: [site.print.replace(call.first, call.last, site.print.statement(call.code))],
    };
  },
};

function suitsCallback(loop: Loop, { scopes }: Site): boolean {
  if (some(loop.body, ({ kind }) => /^(suspend|bind|function|lambda|class)$/.test(kind))) return false;
  // A variable that changes would lose its narrowed type in a closure, and could no longer be moved.
  const isSettled = (name: Name): boolean => (scopes.bindingOf(name)?.references.filter(changes).length ?? 0) <= 1;
  return findAll(loop.body, "name").every(isSettled);
}

function asSearch(loop: Loop, item: Name, site: Site): Call | undefined {
  const { print } = site;
  const check = only(loop.body.statements);
  if (check?.kind !== "if" || check.otherwise) return;
  const [next] = siblings(loop).after;
  const [found, missing] = [returned(only(check.body.statements)), returned(next)];
  const call = (method: string, argument: string, last: Statement | undefined, lead: string = ""): Call => ({
    method,
    code: `return ${lead}${print.operand(loop.head, "tight")}.${method}(${argument})`,
    first: loop,
    last: last ?? loop,
  });
  const holds = callback(item, print.operand(check.test, "conditional"));
  if (found?.kind === "name" && found.name === item.name) {
    const isLast = !next && loop.parent?.parent?.kind === "function";
    const givesNothing = missing?.kind === "literal" && missing.text === "undefined";
    return isLast || givesNothing ? call("find", holds, next) : undefined;
  }
  const sense = booleanValue(found);
  if (sense === undefined || booleanValue(missing) !== !sense) return;
  const sought = soughtIn(check.test, item, site);
  if (sought) return call("includes", print.operand(sought, "conditional"), next, sense ? "" : "!");
  if (!isDense(loop.head, loop, site)) return;
  const denied = print.negation(check.test);
  if (sense || denied.isAwkward) return call("some", holds, next, sense ? "" : "!");
  return call("every", callback(item, denied.text), next);
}

/** The other side of `item === value`. `includes` would also find NaN, so it must be known not to be that. */
function soughtIn(expression: Expression, item: Name, { scopes }: Site): Expression | undefined {
  const test = ungrouped(expression);
  if (test.kind !== "compare" || test.operators.join() !== "===") return;
  const other = only(test.operands.filter((each) => each.kind !== "name" || each.name !== item.name));
  const isPlain = other && other.children.length === 0 && /^(str|int|bool|none)$/.test(knownType(other, scopes) ?? "");
  return isPlain ? other : undefined;
}

function asFill(loop: Loop, item: Name, site: Site): Call | undefined {
  const { print, scopes, source } = site;
  const first = siblings(loop).before.at(-1);
  const start =
    first?.kind === "variables" && /^(const|let)$/.test(first.keyword) ? only(first.declarators) : undefined;
  const list = start?.targets[0]?.kind === "name" ? scopes.bindingOf(start.targets[0]) : undefined;
  const empty = start?.value;
  if (!first || !list || empty?.kind !== "collection" || empty.end - empty.start !== "[]".length) return;
  const inner = only(loop.body.statements);
  const check = inner?.kind === "if" && !inner.otherwise ? inner : undefined;
  const push = check ? only(check.body.statements) : inner;
  if (empty.type !== "list" || push?.kind !== "evaluate" || push.value.kind !== "call") return;
  const [{ callee }, value] = [push.value, only(push.value.args)];
  const inside = only(list.references.filter((name) => contains(loop, name)));
  if (callee.kind !== "member" || callee.name !== "push" || callee.object !== inside || !value) return;
  // A closure or another case could see the list half filled.
  if (list.isCaptured || list.within?.kind === "match" || value.kind === "spread") return;
  const isItem = value.kind === "name" && value.name === item.name;
  // `filter` and then `map` would run every test before any value.
  if (isItem !== (check !== undefined) || !isDense(loop.head, loop, site)) return;
  const method = check ? "filter" : "map";
  const given = callback(item, print.operand(check?.test ?? value, "conditional"));
  const code = `${source.text.slice(first.start, empty.start)}${print.operand(loop.head, "tight")}.${method}(${given})`;
  return { method, code, first, last: loop };
}

function callback(item: Name, body: string): string {
  return `(${item.name}) => ${body.startsWith("{") ? `(${body})` : body}`;
}
