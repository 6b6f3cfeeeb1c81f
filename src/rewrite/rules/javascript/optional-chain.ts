import { isTested } from "../../../languages/syntax/conditions.ts";
import type { Expression, Logical, Node } from "../../../languages/syntax/tree.ts";
import { commentsIn, only, textOf, ungrouped } from "../../../languages/syntax/walk.ts";
import { escapeRegExp } from "../../../run/words.ts";
import type { Rule, Site } from "../../rule.ts";
import type { Edit } from "../../types.ts";
import { allowsNullish, isConstant } from "./literals.ts";

/** What `0`, `""` or `false` has too, so that `a?.trim` finds something where `a && a.trim` stopped. */
const ON_PRIMITIVES = new Set(
  [String, Number, Boolean, BigInt, Object].flatMap(({ prototype }) => Object.getOwnPropertyNames(prototype)),
);

/** A test, of one or two comparisons, of whether a value is `null` or `undefined`. */
interface Presence {
  subject: Expression;
  isPresent: boolean;
}

export const optionalChain: Rule = {
  name: "optional-chain",
  family: "readability",
  languages: ["javascript"],
  reach: "any function",
  summary: "A test for a missing value becomes `?.` or `??`, in TypeScript or in a file that already has one.",
  example: {
    before: `function greet(user) {
  if (user && user.profile && user.profile.name) {
    say(user.title ?? "Dear", user.profile.name);
  }
}
`,
    after: `function greet(user) {
  if (user?.profile?.name) {
    say(user.title ?? "Dear", user.profile.name);
  }
}
`,
  },
  propose(node, site) {
    if ((node.kind !== "logical" && node.kind !== "conditional") || !allowsNullish(site)) return;
    const edit = node.kind === "logical" ? fromGuards(node, site) : fromChoice(node, site);
    if (!edit || edit.text.includes("\n") || commentsIn(site.source, edit).length > 0) return;
    return {
      why: "The test for a missing value is now part of the expression that needed it.",
      gain: 20,
      edits: [edit],
    };
  },
};

/** `a && a.b` is `0` where `a?.b` is `undefined`, so only its truth may be used. */
function fromGuards(node: Logical, site: Site): Edit | undefined {
  if (node.operator !== "and" || !isTested(node)) return;
  const { operands } = node;
  for (const [from, first] of operands.entries()) {
    const guarded: string[] = [];
    let edit: Edit | undefined;
    for (let at = from; ; ) {
      const pair = presenceIn(operands.slice(at, at + 2), "and", site);
      const check = pair ?? presenceIn(operands.slice(at, at + 1), "and", site);
      const subject = check?.isPresent ? check.subject : operands[at];
      at += pair?.isPresent ? 2 : 1;
      const next = operands[at];
      const use = next && failsWithout(next);
      const link = subject && use && isRepeatable(subject, site) ? linkAfter(subject, use, site) : undefined;
      if (!next || !use || !subject || !link || (!check?.isPresent && !isBlindToFalsy(link, use, next))) break;
      guarded.push(textOf(site.source, subject));
      edit = { start: first.start, end: next.end, text: chained(next, use, guarded, site) };
    }
    if (edit) return edit;
  }
  return undefined;
}

/** The chain in a test that is sure to fail when that chain is `undefined`. */
function failsWithout(test: Expression): Expression | undefined {
  if (test.kind !== "compare") return test;
  const [left, right] = test.operands;
  return test.operators.join() === "===" && isConstant(right) && !/^undefined$/.test(right.text) ? left : undefined;
}

/** Whether reading this link of `0`, `""` or `false` fails the test, as stopping short of it did. */
function isBlindToFalsy(link: Expression, use: Expression, test: Expression): boolean {
  if (link.kind !== "member" || link !== use) return false;
  // An empty string's length is 0, but no later link may be read from that.
  return !ON_PRIMITIVES.has(link.name) || (link.name === "length" && test === use);
}

function fromChoice(node: Node, site: Site): Edit | undefined {
  const { source, print } = site;
  const [test, ifTrue, ifFalse] = node.children.map((each) => ungrouped(each as Expression)) as [
    Expression,
    Expression,
    Expression,
  ];
  const check =
    test.kind === "logical" ? presenceIn(test.operands, test.operator, site) : presenceIn([test], "and", site);
  if (!check || !isRepeatable(check.subject, site)) return;
  const [present, missing] = check.isPresent ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  const [subject, { start, end }] = [textOf(source, check.subject), node];
  if (textOf(source, present) === subject)
    return { start, end, text: `${subject} ?? ${print.operand(missing, "not")}` };
  if (!/^(undefined|void 0)$/.test(textOf(source, missing)) || !linkAfter(check.subject, present, site)) return;
  // `(a?.b)()` passes `a` as `this`, and `delete (a?.b)` deletes.
  const user = node.parent?.kind === "group" ? node.parent.parent : undefined;
  if (user && !/^(member|index|logical|compare|conditional|not|jump|assign)$/.test(user.kind)) return;
  return { start, end, text: chained(present, present, [subject], site) };
}

function presenceIn(tests: Expression[], joiner: "and" | "or", { source }: Site): Presence | undefined {
  const parts = tests.map(ungrouped).map((test) => {
    if (test.kind !== "compare") return undefined;
    const isNullish = (each: Expression): boolean => each.kind === "literal" && each.type === "none";
    const [nothing, subject] = [test.operands.find(isNullish), test.operands.find((each) => !isNullish(each))];
    return nothing && subject && { subject, nothing: textOf(source, nothing), operator: test.operators.join() };
  });
  const [one, other] = parts;
  if (!one || parts.length > 2) return;
  const isPresent = one.operator.startsWith("!");
  if (parts.length === 1) return /^[!=]=$/.test(one.operator) ? { subject: one.subject, isPresent } : undefined;
  if (!other || other.operator !== one.operator || one.operator !== (joiner === "and" ? "!==" : "===")) return;
  const isOne = only([...new Set([one, other].map(({ subject }) => textOf(source, subject)))]);
  return isOne && one.nothing !== other.nothing ? { subject: one.subject, isPresent } : undefined;
}

/** A variable, or a path of properties of which this file makes none a getter: it will be read once, and not twice. */
function isRepeatable(node: Expression, site: Site): boolean {
  if (node.kind !== "member") return node.kind === "name";
  const getter = new RegExp(`\\bget\\s+(\\[|["']?${escapeRegExp(node.name)}\\b)|\\bProxy\\b|defineProp|defineGetter`);
  return !getter.test(site.file.source.text) && isRepeatable(node.object, site);
}

/** The links of a chain, outermost first. Brackets end a chain. */
function linksOf(node: Expression): Expression[] {
  const isLink = node.kind === "member" || node.kind === "index" || (node.kind === "call" && !node.isNew);
  return isLink ? [node, ...linksOf(node.children[0] as Expression)] : [];
}

function linkAfter(subject: Expression, chain: Expression, { source }: Site): Expression | undefined {
  return linksOf(chain).find(({ children: [owner] }) => textOf(source, owner as Node) === textOf(source, subject));
}

/** The text of `whole`, with `?.` after each part of its chain that was guarded. */
function chained(whole: Expression, chain: Expression, guarded: string[], { source }: Site): string {
  let text = textOf(source, whole);
  for (const link of linksOf(chain)) {
    const owner = link.children[0] as Node;
    if (("isOptional" in link && link.isOptional) || !guarded.includes(textOf(source, owner))) continue;
    const at = owner.end - whole.start;
    text = `${text.slice(0, at)}?.${text.slice(at).replace(/^\s*\.?/, "")}`;
  }
  return text;
}
