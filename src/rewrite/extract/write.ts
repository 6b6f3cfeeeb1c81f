import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import type { Helper } from "../../languages/syntax/language.ts";
import { indentAt, lineStart } from "../../languages/syntax/lines.ts";
import { cut as cutLines, fullEnd, type Passage } from "../../languages/syntax/passage.ts";
import type { Jump, Node, Range, Statement } from "../../languages/syntax/tree.ts";
import { enclosing, only, siblings, some, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import type { Cut } from "./cut.ts";
import { declarationsInside, declarationsOutside } from "./javascript/declarations.ts";
import { offsetOf } from "./javascript/seat.ts";
import { hintOf, resultHint } from "./python/hints.ts";

/** A part of the cut, on one line, that the new function spells differently. */
interface Respelling extends Range {
  text: string;
}

/** The edits that move a cut into a function called `name`. `start` is where its leading comments begin, if they go along. */
export function extraction(cut: Cut, name: string, start: number, site: Site): Edit[] {
  const helper = helperFor(cut, name, start, site);
  const beside = cut.seat?.beside ?? cut.outside ?? cut.home;
  const last = placeAfter(beside, cut.statements[0] as Statement);
  const at = cut.seat ? offsetOf(cut.seat, last, site.source) : fullEnd(site.source, last);
  return [callInPlace(cut, helper, start, site), site.print.definitionAt(at, beside, helper)];
}

export function helperFor(cut: Cut, name: string, start: number, site: Site, respellings: Respelling[] = []): Helper {
  const { receiver, usesReceiver, exit, seat } = cut;
  const parameters = cut.inputs.map((input) => ({ name: input.name, hint: hintOf(input, cut, site) }));
  const [model] = exit.repeated;
  return {
    name,
    parameters,
    modifiers: seat?.member?.modifiers,
    borrowsReceiver: seat?.borrowsReceiver,
    isStrict: seat?.isStrict,
    receiver: seat?.member
      ? { text: "this", kind: "instance" }
      : receiver && { text: receiver.text, kind: usesReceiver ? receiver.kind : "static" },
    hint: resultHint(cut, site),
    suspends: cut.suspends,
    summary: exit.form === "signal" && model ? SIGNALS[model.form] : undefined,
    body: bodyOf(cut, start, site, respellings),
  };
}

/** `args` stand for the helper's parameters, if those are not simply the cut's own inputs. */
export function callInPlace(
  cut: Cut,
  helper: Helper,
  start: number,
  site: Site,
  args: string[] = cut.inputs.map(({ name }) => name),
): Edit {
  const { print, source } = site;
  const { statements, outputs, exit } = cut;
  const call = print.callOf(helper, args);
  const [model] = exit.repeated;
  const repeated: Passage = model ? [{ text: textOf(source, model) }] : [];
  const declared = cut.seat ? declarationsOutside(cut, site) : { lines: [] };
  const plain = (): Passage =>
    print.assignment(
      outputs.map(({ name }) => name),
      call,
      declared.keyword,
    );
  const lines = {
    next: plain,
    jump: () => [...plain(), ...repeated],
    result: () => print.jump("return", call),
    signal: () => print.branch(call, repeated),
    optional: () => print.returnIfAny(freeName(cut, site), call),
  }[exit.form]();
  const edit = print.replace(statements[0] as Statement, statements.at(-1) as Statement, [...declared.lines, ...lines]);
  const from = Math.min(edit.start, lineStart(source.text, start));
  // A blank line under a block's header set off a long body, and looks lost above one call.
  const block = statements[0]?.parent;
  const top =
    block?.kind === "block" && block.statements.length === statements.length
      ? source.text.indexOf("\n", block.header.end) + 1
      : 0;
  return { ...edit, start: top > 0 && top < from && source.text.slice(top, from).trim() === "" ? top : from };
}

/** What a new function follows: its caller, and those that the caller uses before it. */
export function placeAfter(home: Statement, cut: Range): Node {
  const previous = siblings(home).before.at(-1);
  // A decorator may call the function before the next definition is reached.
  const isDecorated =
    ((home.kind === "function" && !home.form) || (home.kind === "class" && !home.body.close)) &&
    home.start < home.body.header.start;
  const mayBeCalledAtOnce = isDecorated && enclosing(home).at(-1)?.kind !== "class";
  if (previous && mayBeCalledAtOnce) return previous;
  const earlier: Node[] = [];
  const mentions = (root: Node, name: string, before: number): boolean =>
    some(root, (node) => (node.kind === "name" || node.kind === "member") && node.name === name && node.start < before);
  for (const next of siblings(home).after) {
    const isUsedEarlier =
      next.kind === "function" &&
      (mentions(home, next.name.name, cut.start) ||
        earlier.some((other) => mentions(other, next.name.name, other.end)));
    if (!isUsedEarlier) break;
    earlier.push(next);
  }
  return earlier.at(-1) ?? home;
}

const SIGNALS: Partial<Record<Jump["form"], string>> = {
  break: "Return True to end the caller's loop.",
  continue: "Return True if the caller should go on to the next item.",
  return: "Return True if the caller is done.",
};

function bodyOf(cut: Cut, start: number, site: Site, respellings: Respelling[]): Passage {
  const { source, print } = site;
  const { statements, outputs, exit } = cut;
  const last = statements.at(-1) as Statement;
  const handed = print.together(outputs.map(({ name }) => name));
  const [ending = { text: "" }] = print.jump(
    "return",
    { signal: print.truth(false), optional: print.nothing() }[exit.form as string] ?? handed,
  );
  const [signalling = ending] = print.jump("return", print.truth(true));
  const isKept = (jump: Jump): boolean =>
    exit.form === "result" || (exit.form === "optional" && exit.repeated.includes(jump));
  const changes: Respelling[] = exit.jumps
    .filter((jump) => !isKept(jump))
    .map((jump) => ({
      ...jump,
      text: (exit.form === "signal" && exit.repeated.includes(jump) ? signalling : ending).text,
    }));

  let needsEnding =
    !statements.some(alwaysLeaves) && (handed !== "" || exit.form === "signal" || exit.form === "optional");
  const setter = last.kind === "variables" ? only(last.declarators) : last;
  const isPlain = setter?.kind === "assign" && setter.operator === "=" && !setter.annotation;
  const [target, value] = isPlain ? [only(setter.targets), setter.value] : [];
  // A declaration must stay if the code above it uses the variable.
  const isFirstMention = !outputs[0]?.references.some(
    (name) => name !== target && name.start >= start && name.end <= last.end,
  );
  const isReturned =
    needsEnding &&
    value &&
    target &&
    textOf(source, target) === handed &&
    !(cut.seat && isNamedByItsVariable(ungrouped(value))) &&
    !textOf(source, last).includes("\n") &&
    (setter === last || isFirstMention);
  if (isReturned) {
    changes.push({ start: last.start, end: value.start, text: "return " });
    needsEnding = false;
  }
  const indent = indentAt(source.text, last.start);
  const from = lineStart(source.text, start);
  const passage = respelt(
    cutLines(source, { start: from, end: fullEnd(source, last) }, indent),
    from,
    [...changes, ...respellings],
    site,
  );
  // A function need not say that it returns at its end.
  if (last.kind === "jump" && statements.length > 1 && passage.at(-1)?.text === print.jump("return")[0]?.text)
    passage.pop();
  const unneeded = isReturned && exit.jumps.length === 0 && target.kind === "name" ? target : undefined;
  const declarations = cut.seat ? declarationsInside(cut, site, unneeded) : [];
  // The comment that heads the code heads the function.
  const heading =
    start < (statements[0] as Statement).start
      ? source.text.slice(from, statements[0]?.start).split("\n").length - 1
      : 0;
  return [...passage.slice(0, heading), ...declarations, ...passage.slice(heading), ...(needsEnding ? [ending] : [])];
}

function isNamedByItsVariable(value: Node): boolean {
  return value.kind === "lambda" || (value.kind === "expression" && value.operator === "=>");
}

/** Counted from the end of each line, since the passage has lost its indentation. */
function respelt(passage: Passage, from: number, respellings: Respelling[], { source: { text } }: Site): Passage {
  const lines = passage.map((line) => ({ ...line }));
  for (const { start, end, text: spelling } of respellings.toSorted((one, other) => one.start - other.start)) {
    const line = lines[text.slice(from, start).split("\n").length - 1];
    const rest = /^[^\r\n]*/.exec(text.slice(start, start + 2000))?.[0] ?? "";
    if (line) line.text = line.text.slice(0, -rest.length) + spelling + rest.slice(end - start);
  }
  return lines;
}

function freeName({ home }: Cut, { source }: Site): string {
  const text = textOf(source, home);
  const isFree = (name: string): boolean => !new RegExp(`\\b${name}\\b`).test(text);
  let name = ["result", "found", "outcome", "answer"].find(isFree);
  for (let number = 2; !name; number++) name = [`result${number}`].find(isFree);
  return name;
}
