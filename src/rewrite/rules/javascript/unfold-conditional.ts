import { habitsOf } from "../../../languages/javascript/syntax/habits.ts";
import type { Passage } from "../../../languages/syntax/passage.ts";
import type { Expression, Statement } from "../../../languages/syntax/tree.ts";
import { only, some, textOf, ungrouped } from "../../../languages/syntax/walk.ts";
import { fits, type Rule, type Site } from "../../rule.ts";
import { deliveryOf, hasComments, isPlainAssign } from "../branches.ts";
import { localOf } from "../shapes.ts";

const FEWEST_TESTS = 3;

export const unfoldConditional: Rule = {
  name: "unfold-conditional",
  family: "readability",
  languages: ["javascript"],
  summary: "A ladder of three or more `? :` that is returned or assigned becomes a row of `if`s.",
  example: {
    before: `function grade(score) {
  return score > 90 ? "A" : score > 75 ? "B" : score > 50 ? "C" : "F";
}
`,
    after: `function grade(score) {
  if (score > 90) {
    return "A";
  }
  if (score > 75) {
    return "B";
  }
  if (score > 50) {
    return "C";
  }
  return "F";
}
`,
  },
  propose(node, site) {
    if (node.parent?.kind !== "block") return;
    const { print, source } = site;
    const declarator = node.kind === "variables" && /^(const|let)$/.test(node.keyword) && only(node.declarators);
    const delivery = deliveryOf(declarator || (node as Statement), site);
    // A variable with no first value has no type to infer.
    if (!delivery || (declarator && site.language.isTyped)) return;
    const { tests, values } = rungsOf(delivery.value);
    if (tests.length < FEWEST_TESTS || hasComments(node, node, site)) return;
    const target = delivery.target && textOf(source, delivery.target);
    // A function would take the variable's name, and a read of the variable would no longer fail.
    const isAffected = (value: Expression): boolean =>
      some(
        value,
        (each) =>
          /^(function|lambda|class)$/.test(each.kind) || (!!declarator && each.kind === "name" && each.name === target),
      );
    if (target && isAffected(delivery.value)) return;
    if (declarator && !localOf(delivery.target, site)) return;
    const deliveries = values.map((value) => print.statement(delivery.lead + print.operand(value, "conditional")));
    const branches = tests.map((test, rung) =>
      print.branch(print.operand(test, "conditional"), deliveries[rung] as Passage),
    );
    const last = deliveries.at(-1) as Passage;
    const lines = isPlainAssign(declarator || node) ? chained(branches, last, site) : [...branches.flat(), ...last];
    if (!lines.every(({ text }) => fits(text, node, site))) return;
    return {
      why: "Each rung of the ladder was nested in the one before, and now stands beside it.",
      gain: 20 * values.length,
      edits: [print.replace(node, node, [...(declarator ? print.statement(`let ${target}`) : []), ...lines])],
    };
  },
};

function rungsOf(expression: Expression): { tests: Expression[]; values: Expression[] } {
  const node = ungrouped(expression);
  if (node.kind !== "conditional") return { tests: [], values: [node] };
  const [test, ifTrue, ifFalse] = node.children as [Expression, Expression, Expression];
  const { tests, values } = rungsOf(ifFalse);
  return { tests: [test, ...tests], values: [ifTrue, ...values] };
}

function chained(branches: Passage[], last: Passage, { print, file }: Site): Passage {
  const { isElseBelow } = habitsOf(file.source);
  const otherwise = [{ text: "{" }, ...print.branch("", last).slice(1)];
  return [...branches, otherwise].reduce((above, [head, ...rest]) => [
    ...(isElseBelow ? above : above.slice(0, -1)),
    { text: `${isElseBelow ? "" : "} "}else ${head?.text}` },
    ...rest,
  ]);
}
