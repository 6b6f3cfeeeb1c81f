import { alwaysLeaves } from "../../languages/syntax/control-flow.ts";
import type { Helper } from "../../languages/syntax/language.ts";
import { indentAt, lineStart } from "../../languages/syntax/lines.ts";
import { cut as cutLines, fullEnd, type Passage } from "../../languages/syntax/passage.ts";
import type { Jump, Range, Statement } from "../../languages/syntax/tree.ts";
import { textOf } from "../../languages/syntax/walk.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import type { Cut } from "./cut.ts";
import { hintOf, resultHint } from "./hints.ts";
import { placeAfter } from "./home.ts";

/** A part of the cut, on one line, that the new function spells differently. */
export interface Respelling extends Range {
  text: string;
}

/** The edits that move a cut into a function called `name`. `start` is where its leading comments begin, if they go along. */
export function extraction(cut: Cut, name: string, start: number, site: Site): Edit[] {
  const helper = helperFor(cut, name, start, site);
  const beside = cut.outside ?? cut.home;
  const at = placeAfter(beside, cut.statements[0] as Statement, site);
  return [callInPlace(cut, helper, start, site), site.print.definitionAt(at, beside, helper)];
}

export function helperFor(cut: Cut, name: string, start: number, site: Site, respellings: Respelling[] = []): Helper {
  const { receiver, usesReceiver, exit } = cut;
  const parameters = cut.inputs.map((input) => ({ name: input.name, hint: hintOf(input, cut, site) }));
  const [model] = exit.repeated;
  return {
    name,
    parameters,
    receiver: receiver && { text: receiver.text, kind: usesReceiver ? receiver.kind : "static" },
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
  const plain = (): Passage =>
    print.assignment(
      outputs.map(({ name }) => name),
      call,
    );
  const lines = {
    next: plain,
    jump: () => [...plain(), ...repeated],
    result: () => print.jump("return", call),
    signal: () => print.branch(call, repeated),
    optional: () => print.returnIfAny(freeName(cut, site), call),
  }[exit.form]();
  const edit = print.replace(statements[0] as Statement, statements.at(-1) as Statement, lines);
  const from = Math.min(edit.start, lineStart(source.text, start));
  // A blank line under a block's header set off a long body, and looks lost above one call.
  const block = statements[0]?.parent;
  const top =
    block?.kind === "block" && block.statements.length === statements.length
      ? source.text.indexOf("\n", block.header.end) + 1
      : 0;
  return { ...edit, start: top > 0 && top < from && source.text.slice(top, from).trim() === "" ? top : from };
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
  const handed = outputs.map(({ name }) => name).join(", ");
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
  const [target] =
    last.kind === "assign" && last.operator === "=" && last.targets.length === 1 && !last.annotation
      ? last.targets
      : [];
  if (
    needsEnding &&
    last.kind === "assign" &&
    last.value &&
    target &&
    textOf(source, target) === handed &&
    !textOf(source, last).includes("\n")
  ) {
    changes.push({ start: last.start, end: last.value.start, text: `${print.jump("return")[0]?.text} ` });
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
  return needsEnding ? [...passage, ending] : passage;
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
  return (
    ["result", "found", "outcome", "answer"].find((name) => !new RegExp(`\\b${name}\\b`).test(text)) ?? "early_result"
  );
}
