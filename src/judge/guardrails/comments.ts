import { extensionOf } from "../../languages/other/files.ts";
import { comments, ELISION, placeholders } from "../../languages/questions.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { added, type Change } from "./change.ts";

type Comment = ReturnType<typeof comments>[number];

const STRING = /"""[\s\S]*?"""|"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])'|(?<![\w&<])'(?:\\.|[^'\\\n])*'(?!\w)/;

/** For languages that xiyou cannot parse, by file ending. `#` opens no comment in C or Rust. */
const MARKS: [endings: string, comment: RegExp][] = [
  [
    "go rs java kt scala groovy c h cc cpp cxx hh hpp hxx mm cs swift dart zig d v gleam sol",
    /\/\/.*|\/\*[\s\S]*?\*\//,
  ],
  ["php", /\/\/.*|\/\*[\s\S]*?\*\/|#(?!\[).*/],
  ["rb pl pm r jl ex exs nim cr tcl sh bash zsh ps1 awk coffee", /(?<!\S)#.*/],
  ["lua hs elm sql adb ads", /(?<!\S)--.*/],
];

export function hasKnownComments(file: ProjectPath): boolean {
  return languageOf(file) !== undefined || marksOf(file) !== undefined;
}

/** A comment may move, also to another changed file, and two alike may become one when repeated code is merged. */
export function lostComments(changes: Change[]): string[] {
  const arrived = changes.length > 1 ? changes.flatMap(gainedBy) : [];
  return changes.flatMap(({ file, before, after }) => {
    const kept = ` ${[...commentsOf(file, after), ...arrived].map(({ text }) => wordsOf(text)).join(" ")} `;
    return commentsOf(file, before)
      .filter(({ text }) => wordsOf(text) !== "" && !kept.includes(` ${wordsOf(text)} `))
      .map(({ text, line }) => `${file}:${line}: the comment "${text.replace(/\s*\n\s*/g, " ")}" was lost`);
  });
}

function gainedBy({ file, before, after }: Change): Comment[] {
  const had = new Set(commentsOf(file, before).map(({ text }) => text));
  return commentsOf(file, after).filter(({ text }) => !had.has(text));
}

export function newPlaceholders(change: Change): string[] {
  const { file, before, after } = change;
  const elisions = (text: string): Comment[] => commentsOf(file, text).filter((each) => ELISION.test(each.text));
  if (!languageOf(file)) {
    return added(change, (text) =>
      elisions(text).map(({ text: key, line }) => ({ key, line, fault: "a comment stands in for code" })),
    );
  }
  // The author's own "other cases are handled here" may move to a new function.
  const [old, fresh] = [elisions(before), elisions(after)];
  const countIn = (some: Comment[], text: string): number => some.filter((each) => each.text === text).length;
  const inherited = old.filter(({ text }) => countIn(fresh, text) <= countIn(old, text));
  const without = (text: string): string =>
    inherited.reduce((sofar, each) => sofar.replaceAll(each.text, each.text.replace(/[^\s#/*]/g, "_")), text);
  // So may an empty callback.
  const keyOf = (scope: string): string => (languageOf(file)?.name === "python" ? scope : scope.replace(/.*\./, ""));
  return added(change, (text) =>
    placeholders(file, without(text)).map(({ scope, line }) => ({
      key: keyOf(scope),
      line,
      fault: `${scope} has a placeholder for a body`,
    })),
  );
}

function commentsOf(file: ProjectPath, text: string): Comment[] {
  const marks = marksOf(file);
  if (!marks) return comments(file, text);
  const lineOf = lineFinder(text);
  return [...text.matchAll(new RegExp(`${STRING.source}|(${marks.source})`, "g"))].flatMap(({ 1: comment, index }) =>
    comment ? { text: comment.trimEnd(), line: lineOf(index) } : [],
  );
}

function marksOf(file: ProjectPath): RegExp | undefined {
  return MARKS.find(([endings]) => endings.split(" ").includes(extensionOf(file)))?.[1];
}

function wordsOf(comment: string): string {
  return comment
    .replace(/#+|^\/[/*]+!?|^--+|\*+\/$|(?<=\n)\s*\*+(?![*/])/g, " ")
    .trim()
    .replace(/\s+/g, " ");
}
