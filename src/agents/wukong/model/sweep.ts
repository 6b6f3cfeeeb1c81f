import { posix } from "node:path";
import { isSecretFile } from "../../../../sandbox/secrets.ts";
import { languageOf } from "../../../languages/syntax-of.ts";
import type { ProjectPath, Sources } from "../../../languages/types.ts";
import { type Part, wholeFile } from "../../../rewrite/parts/part.ts";
import { SKIP_FILE } from "../../../rewrite/protected.ts";
import { segments } from "../../../rewrite/segments.ts";
import { wordsIn } from "../../../run/words.ts";
import { names } from "./mentions.ts";
import type { Unit } from "./types.ts";

/** Wishes that no rewrite of one function can meet, such as a move or a new name, and the files that they concern. */
interface Sweep {
  wishes: string[];
  files: ProjectPath[];
}

const actsOnName: RegExp = /\b(move|rename|inline|merge|relocate)\b|移动|移到|重命名|改名|内联|合并/i;
const actsOnFile: RegExp =
  /\b(move|merge|relocate)\b|\b(put|extract|gather|collect|consolidate|split)\b.*\b(in|into|to)\b|移动|移到|合并|提取到/i;
const spansFiles: RegExp = /\b(across|between|among) (\w+ ){0,2}(files|modules)\b|跨文件/i;
/** A longer file is shown only where it has to do with the names in the wishes. */
const mostShownWhole: number = 4000;

export function findSweep(wishes: string[], sources: Sources): Sweep | undefined {
  const texts = Object.entries(sources).filter(([file, text]) => isOpen(file, text));
  const defined = definitionsIn(Object.fromEntries(texts));
  const namesIn = (wish: string): string[] => defined.filter((name) => isNamed(wish, name));
  const filesIn = (wish: string): string[] => texts.flatMap(([file]) => (namesFile(wish, file) ? file : []));
  // Commas part the wishes, also in "move a, b and c to util.py".
  const all = wishes.join(", ");
  const isSweep =
    (actsOnName.test(all) && namesIn(all).length > 0) ||
    (texts.length > 1 && ((actsOnFile.test(all) && filesIn(all).length > 0) || spansFiles.test(all)));
  if (!isSweep) return undefined;
  const own = wishes.filter(
    (wish) =>
      [actsOnName, actsOnFile, spansFiles].some((form) => form.test(wish)) ||
      namesIn(wish).length + filesIn(wish).length > 0,
  );
  const [named, places] = [namesIn(own.join(", ")), filesIn(own.join(", "))];
  const isConcerned = ([file, text]: [string, string]): boolean =>
    named.length === 0 || places.includes(file) || named.some((name) => wordsIn(text).has(name));
  return { wishes: own, files: texts.filter(isConcerned).map(([file]) => file) };
}

/** All of a sweep is one unit, which is kept or dropped whole. */
export function sweepUnit(wishes: string[], texts: Sources): Unit {
  const parts = Object.entries(texts).map(([file, text]) => wholeFile(file, text));
  return narrowed({ id: "across", parts, sweep: wishes }, texts, mostShownWhole);
}

/** The unit with, of each file over this length, only the imports and what has a name that the wishes name. */
export function narrowed(unit: Unit, texts: Sources, longerThan: number = 0): Unit {
  const named = definitionsIn(texts).filter((name) => unit.sweep?.some((wish) => isNamed(wish, name)));
  const excerpts = (part: Part): Part[] => {
    const isLong = part.kind === "file" && part.text.length > longerThan && named.length > 0;
    const source = isLong ? languageOf(part.file)?.parse(texts[part.file] ?? "") : undefined;
    if (!source) return [part];
    const all = segments(source);
    const shown = all.filter(
      ({ key, text }, index) =>
        index === 0 || key.startsWith("/import ") || named.some((name) => wordsIn(text).has(name)),
    );
    if (shown.length >= all.filter(({ text }) => text.trim()).length) return [part];
    const runs: Part[] = [];
    for (const { start, text } of shown) {
      const last = runs.at(-1);
      if (last && last.start + last.text.length === start) last.text += text;
      else runs.push({ ...part, kind: "lines", start, text });
    }
    return runs;
  };
  return { ...unit, parts: unit.parts.flatMap(excerpts) };
}

export function namesFile(wish: string, file: ProjectPath): boolean {
  const paths = wish.match(/[\p{ID_Continue}./-]*\p{ID_Continue}/gu) ?? ([] as string[]);
  return paths.some((path) => `/${file}`.endsWith(`/${posix.normalize(path)}`));
}

/** After "rename" or "move", even a plain word is a name. */
function isNamed(wish: string, name: string): boolean {
  const objects = [...wish.matchAll(/\b(?:move|rename|inline) ([\w$]+) (?:to|into|as|everywhere)\b/gi)];
  const withoutFiles = wish.replace(/[\w/-]+\.(py|[cm]?[jt]sx?)\b/g, "");
  return objects.some(([, word]) => word === name) || names(withoutFiles, name);
}

function isOpen(file: ProjectPath, text: string): boolean {
  return !isSecretFile(file) && !SKIP_FILE.test(text);
}

function definitionsIn(texts: Sources): string[] {
  const defined = Object.entries(texts).flatMap(([file, text]) => {
    const source = languageOf(file)?.parse(text);
    return source ? segments(source).flatMap(({ key, defines }) => (key.includes("/import ") ? [] : defines)) : [];
  });
  return [...new Set(defined)];
}
