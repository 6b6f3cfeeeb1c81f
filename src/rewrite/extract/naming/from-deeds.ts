import { complexityOf } from "../../../languages/syntax/complexity.ts";
import type { Expression, Loop, Statement } from "../../../languages/syntax/tree.ts";
import { findAll, only } from "../../../languages/syntax/walk.ts";
import { groupBy } from "../../../run/collections.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import type { Region } from "../regions.ts";
import { type Effect, effectsOf } from "./effects.ts";
import { type Idea, singular, subjectOf, telling, verbOf, wordsOf } from "./words.ts";

/** Code that scores more does too much to be named for one call in it. */
const PLAIN = 10;
const COMMON_ERRORS = /^(value|type|key|index|runtime|assertion|attribute|os|not implemented|lookup)?$/;

/** Names from what the code does: the errors that it raises, what it changes, the items that it goes through. */
export function fromDeeds(cut: Cut, { block }: Pick<Region, "block">, site: Site): Idea[] {
  const effects = effectsOf(cut, site);
  const isWhole = cut.statements.length >= block.statements.length - 1;
  const around = isWhole && block.parent?.kind === "loop" && block.parent.body === block ? block.parent : undefined;
  const inner = only(cut.statements.filter((statement): statement is Loop => statement.kind === "loop"));
  const item = around && itemOf(around);
  const items = inner && inner === cut.statements.at(-1) ? telling(subjectOf(collectionOf(inner))) : undefined;
  const topic = item ?? items;
  const givesNothing = cut.outputs.length === 0 && cut.exit.form === "next";
  if (effects.length === 0 && givesNothing) return checkNames(cut, topic);

  // What it changes says little of code that is also asked for a value or a decision.
  const ideas = givesNothing ? effectNames(effects, topic, complexityOf(cut.statements) <= PLAIN) : [];
  const verb = verbOf(cut);
  const sure = givesNothing ? 1 : item ? 0.85 : 0;
  if (topic && verb) ideas.push({ words: [verb, ...topic], confidence: 0.72 * sure });
  if (topic)
    ideas.push({
      words: [cut.exit.form === "optional" ? "search" : "process", ...topic],
      confidence: (item ? 0.66 : 0.55) * sure,
    });
  return ideas;
}

/** What a loop goes through, also by index. */
function collectionOf({ target, head, init, form }: Loop): Expression | undefined {
  if (target || form !== "counted") return target && head;
  return [head, init].flatMap((part) => (part ? findAll(part, "member") : [])).find(({ name }) => name === "length")
    ?.object;
}

function itemOf(loop: Loop): string[] | undefined {
  const { target, head } = loop;
  const names = target ? findAll(target, "name").map(({ name }) => name) : [];
  const own = names
    .flatMap((name) =>
      /^(index|lineno|key|count|num|pos)$/.test(name) && names.length > 1 ? [] : [telling(name) ?? []],
    )
    .findLast((words) => words.length > 0);
  const isOverPairs = head.kind === "call" && head.callee.kind === "member" && head.callee.name === "items";
  if (isOverPairs && !/^(key|name)$/.test(names[0] ?? "") && telling(names[0])) return telling(names[0]);
  const collection = telling(subjectOf(collectionOf(loop)));
  const fromCollection = collection?.at(-1)?.endsWith("s") ? singular(collection) : undefined;
  return names.length > 1 ? (fromCollection ?? own) : (own ?? fromCollection);
}

/** Code that changes nothing and hands nothing back is there to raise. */
function checkNames({ statements }: Cut, topic: string[] | undefined): Idea[] {
  const raised = statements.flatMap((statement) => findAll(statement, "jump")).filter(({ form }) => form === "raise");
  if (raised.length === 0) return [];
  const errors = raised.map(({ value }) =>
    wordsOf(subjectOf(value?.kind === "call" ? value.callee : value) ?? "").filter(
      (word) => !/^(error|exception)$/.test(word),
    ),
  );
  const error =
    new Set(errors.map(String)).size === 1 &&
    !COMMON_ERRORS.test(errors[0]?.join(" ") ?? "") &&
    (errors[0]?.length ?? 0) > 1
      ? errors[0]
      : undefined;
  const tested = testedIn(statements);
  return [
    ...(topic ? [{ words: ["check", ...topic], confidence: 0.85 }] : []),
    ...(tested ? [{ words: ["check", ...tested], confidence: 0.8 }] : []),
    ...(error ? [{ words: ["check", ...error], confidence: 0.75 }] : []),
  ];
}

/** The variable that most of the tests look at. */
function testedIn(statements: Statement[]): string[] | undefined {
  const tests = statements.flatMap((statement) => findAll(statement, "if")).map(({ test }) => test);
  const names = tests.flatMap((test) => [
    ...new Set(
      [...findAll(test, "name"), ...findAll(test, "member")]
        .filter(({ parent, start }) => !(parent?.kind === "call" && parent.start === start))
        .map(({ name }) => name),
    ),
  ]);
  const [best] = [
    ...groupBy(
      names.filter(
        (name) => telling(name) && /^_?[a-z]/.test(name) && !/^(str|int|list|dict|bytes|tuple|float)$/.test(name),
      ),
      (name) => name,
    ),
  ].sort((one, other) => other[1].length - one[1].length);
  return best && best[1].length * 2 > tests.length ? telling(best[0]) : undefined;
}

/** Only if most of what the code does is one thing. */
function effectNames(effects: Effect[], topic: string[] | undefined, isPlain: boolean): Idea[] {
  const most = <Key>(keyOf: (effect: Effect) => Key): Effect[] | undefined =>
    [...groupBy(effects, keyOf).values()].find((group) => group.length > effects.length * 0.7);
  const [byVerb, bySubject, byCall] = [
    most(({ verb }) => verb),
    most(({ subject }) => subject),
    most(({ words }) => words?.join() ?? Symbol()),
  ];
  const verb = byVerb?.[0]?.verb;
  const subject = telling(bySubject?.[0]?.subject);
  const isOutput = verb === "write" || verb === "print";
  const ideas: Idea[] = [];
  // Items that are added to several collections are being sorted into them.
  if (topic && verb === "add" && !bySubject) ideas.push({ words: ["classify", ...topic], confidence: 0.68 });
  if (topic && verb && !/^(update|get|set)$/.test(verb))
    ideas.push({ words: [verb, ...topic], confidence: isOutput ? 0.8 : 0.67 });
  // A call with an unknown verb may only be asking, and changes nothing that a name could claim.
  if (subject && !isOutput && bySubject?.some((effect) => effect.verb !== ""))
    ideas.push({
      words: [verb === "add" ? "extend" : verb === "remove" ? "trim" : "update", ...subject],
      confidence: 0.69,
    });
  const called = byCall?.[0]?.words;
  if (called && called.length > 1 && verb && !topic && isPlain)
    ideas.push({ words: [...called, "if", "needed"], confidence: 0.55 });
  return ideas;
}
