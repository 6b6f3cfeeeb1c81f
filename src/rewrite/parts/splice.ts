import { ELISION } from "../../languages/questions.ts";
import { newlineOf } from "../../languages/syntax/lines.ts";
import type { Source } from "../../languages/syntax/tree.ts";
import { contains, functionsIn, textOf } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import { applyEdits, growth } from "../edits.ts";
import { type Segment, segments } from "../segments.ts";
import type { Edit } from "../types.ts";
import { indentedLike } from "./indent.ts";
import { leadOf, type Part, rangeOf } from "./part.ts";

export interface Splice {
  edits: Edit[];
  /** The functions and constants that it brings, by segment key. */
  adds: string[];
}

const leadingImport: RegExp =
  /^\s*((?:from \S+ )?import\s(?:[^\n({]*[({][^)}]*[)}])?.*|(?:const|let|var) [^=\n]+= require\(.*)\n/;

/** The edits that put a model's code in the place of a part, or why it cannot go there. */
export function splice(part: Part, text: string, code: string): Splice | string {
  const elision = elisionIn(code, part.text);
  if (elision) return elision;

  const language = languageOf(part.file);
  const source = language?.parse(text);
  const edits = place(part, source, code).map((edit) => ({
    ...edit,
    text: edit.text.replaceAll("\n", newlineOf(text)),
  }));
  if (!language || !source) return { edits, adds: [] };

  const after = language.parse(applyEdits(text, edits));
  const [error] = after.errors;
  if (error) return `The answer does not parse, near \`${textOf(after, error).trim().split("\n")[0]?.slice(0, 80)}\`.`;
  const [olds, news] = [segments(source), segments(after)];
  const scopes = new Set(functionsIn(after.root).map(({ scope }) => scope));
  // An arrow function with no block is a value to the parser, and has no scope.
  const isValue = ({ defines: [name = ""], owner }: Segment): boolean =>
    Boolean(after.hasBraces) && news.some((each) => each.defines.includes(name) && each.owner?.key === owner?.key);
  const lost = olds.find((each) => each.scope && !scopes.has(each.scope) && !isValue(each));
  if (lost && part.kind === "function") return `The answer must define \`${lost.scope}\`, where it stood.`;
  const times = (all: Segment[], key: string): number => all.filter((each) => each.key === key).length;
  const added = news.filter(({ key }) => times(news, key) > times(olds, key) && !key.includes("/import "));
  const twice = added.find(({ key, defines }) => defines.length > 0 && times(news, key) > 1);
  if (twice) return `\`${twice.defines[0]}\` is defined twice. Give only the code that was asked for, and new helpers.`;
  const loose = part.kind === "function" && added.find(({ defines, owner }) => defines.length === 0 && !owner);
  if (loose) return "The answer holds statements outside any function.";
  const isChanged = edits.some((edit) => growth(edit) !== 0 || edit.text !== text.slice(edit.start, edit.end));
  return { edits: isChanged ? edits : [], adds: added.flatMap(({ key, defines }) => (defines.length > 0 ? key : [])) };
}

/** What to tell a model whose code has a line that stands for more. */
export function elisionIn(code: string, old: string): string | undefined {
  const isElision = (line: string): boolean =>
    /^(\.\.\.|…)$/.test(line) || (/^(#|\/[/*]|--)/.test(line) && ELISION.test(line));
  const found = code
    .split("\n")
    .map((line) => line.trim())
    .find((line) => !old.includes(line) && isElision(line));
  return found && `The answer leaves code out: \`${found}\`.`;
}

function place(part: Part, source: Source | undefined, answer: string): Edit[] {
  const range = rangeOf(part);
  const old = part.text.replaceAll("\r\n", "\n");
  if (part.kind === "file") return [{ ...range, text: answer }];
  if (!source) return [{ ...range, text: indentedLike(old, answer) }];

  const all = segments(source);
  const edits: Edit[] = [];
  let code = answer;
  // In the middle of a function, an import may be there to run late.
  while (!leadingImport.test(`${old}\n`) && leadingImport.test(code)) {
    const [whole, line = ""] = leadingImport.exec(code) as RegExpExecArray;
    code = code.slice(whole.length).replace(/^\s*\n/, "");
    const at = importPlace(all, part);
    if (!all.some((each) => !each.owner && each.text.trim().split(/\r?\n/).includes(line.trim())))
      edits.push({ start: at, end: at, text: `${line.trim()}\n` });
  }
  const holder = all.find(({ end }) => end > part.start)?.owner;
  const unwrapped = part.kind === "function" && holder && !holder.owner && withoutClass(code, holder, source);
  if (unwrapped) {
    code = unwrapped.members;
    if (unwrapped.above) edits.push({ start: leadOf(holder), end: leadOf(holder), text: unwrapped.above });
  }
  if (old.endsWith(",") && !code.endsWith(",")) code += ",";
  const verbatim = source.verbatim.filter((each) => contains(range, each));
  const strings = verbatim.map((each) => textOf(source, each).replaceAll("\r\n", "\n"));
  return [...edits, { ...range, text: indentedLike(old, code, strings) }];
}

/** After the last import above the part, else after the module's opening string. */
function importPlace(all: Segment[], part: Part): number {
  const above = all.filter(({ end, owner }) => end <= part.start && !owner);
  const [first] = all;
  const opening = first && /^["']/.test(first.text.slice(first.at - first.start).replace(/^[ru]/i, "")) && first;
  const last = above.findLast(({ key }) => key.startsWith("/import ")) ?? opening;
  return last ? last.end : first ? leadOf(first) : 0;
}

/** Asked for a method, a model often writes its class around it. */
function withoutClass(code: string, holder: Segment, source: Source): { above: string; members: string } | undefined {
  const header = [
    ...code.matchAll(/^(?:export |default |abstract )*class ([\p{ID_Continue}$]+).*\n\s*?(?=^.*\S)/gmu),
  ].find(([, name]) => name === holder.defines[0]);
  if (!header) return undefined;
  const inside = code.slice(header.index + header[0].length);
  return { above: code.slice(0, header.index), members: source.hasBraces ? inside.replace(/\s*\};?$/, "") : inside };
}
