import { isSecretFile } from "../../../../sandbox/secrets.ts";
import { complexity, excess } from "../../../languages/syntax/complexity.ts";
import type { Range, Source } from "../../../languages/syntax/tree.ts";
import { contains, functionsIn } from "../../../languages/syntax/walk.ts";
import { languageOf } from "../../../languages/syntax-of.ts";
import type { Sources } from "../../../languages/types.ts";
import { functionParts, halvesOf, type Part, rangeOf, wholeFile } from "../../../rewrite/parts/part.ts";
import { likenessOf } from "../../../rewrite/parts/twins.ts";
import { barredBy, overlaps, protectedRanges, SKIP_FILE } from "../../../rewrite/protected.ts";
import type { Step } from "../../../rewrite/types.ts";
import { names } from "./mentions.ts";
import { sweepUnit } from "./sweep.ts";
import type { Unit } from "./types.ts";

interface Wanted {
  /** What the user asked in free text. */
  wishes: string[];
  /** They are met as a whole, across the files. */
  isSweep?: boolean;
  only?: string[];
  /** The rules' steps, which made the texts. */
  steps: Step[];
}

interface Choice {
  part: Part;
  score: number;
  likeness?: string;
}

/** What to ask about, the worst first: what the user wished for, else what the rules left. */
export function chooseUnits(texts: Sources, wanted: Wanted): Unit[] {
  const { wishes, only } = wanted;
  if (wanted.isSweep) return [sweepUnit(wishes, texts)];
  const all = Object.entries(texts)
    .flatMap(([file, text]) => choicesIn(file, text, wanted))
    .sort((a, b) => b.score - a.score);
  const named = all.filter(({ part }) => wishes.some((wish) => names(wish, part.scope.replace(/.*\./, ""))));
  const open = named.length > 0 ? named : all;

  const groups: Choice[][] = [];
  for (const choice of open) {
    const isTwin = ({ likeness, part }: Choice): boolean =>
      likeness !== undefined && likeness === choice.likeness && part.file !== choice.part.file;
    const twins = groups.find((group) => group.every(isTwin));
    if (twins) twins.push(choice);
    else groups.push([choice]);
  }
  const isLeft = ({ part, score }: Choice): boolean => excess(score) > 0 || !languageOf(part.file);
  const chosen = groups.filter((group) => wishes.length > 0 || only || group.length > 1 || group.some(isLeft));
  const spare: Choice[][] = [];
  // Each file gets one attempt, also when nothing in it calls for one.
  for (const group of groups) {
    const asked = [...chosen, ...spare].flat().map(({ part }) => part.file);
    if (group.some(({ part }) => !asked.includes(part.file))) spare.push(group);
  }
  return [...chosen, ...spare].map((group, index) => ({
    id: String(index + 1),
    parts: group.map(({ part }) => part),
    isSpare: spare.includes(group),
  }));
}

function choicesIn(file: string, text: string, { only, steps }: Wanted): Choice[] {
  if (isSecretFile(file) || text.trim() === "" || SKIP_FILE.test(text)) return [];
  const source = languageOf(file)?.parse(text);
  const whole = (parts: Part[]): Choice[] => (only ? [] : parts.map((part) => ({ part, score: 0 })));
  // Without a tree, there is no telling where marked code ends.
  if (!source || source.errors.length > 0) return whole(/\bxiyou:\s*skip\b/i.test(text) ? [] : [wholeFile(file, text)]);
  const functions = functionsIn(source.root);

  const barred = barredAfter(steps, file, source, only);
  const picked = functions.filter(({ scope }) => !barred.has(scope));
  const holders = new Set([...barred].filter((outer) => picked.some(({ scope }) => scope.startsWith(`${outer}.`))));
  const marked = protectedRanges(source, "", new Set());
  const choices = functionParts(file, source, holders)
    .filter((part) => !barred.has(part.scope) && !overlaps(marked, rangeOf(part)))
    .map((part) => {
      const inside = functions.filter(({ node }) => contains(rangeOf(part), node));
      const score = Math.max(0, ...inside.map(({ node }) => complexity(node)));
      return { part, score, likeness: inside[0] && likenessOf(inside[0].node) };
    });
  return choices.length > 0 ? choices : whole(unmarked(wholeFile(file, text), text, marked));
}

/** The largest pieces of a part that hold no marked code. */
function unmarked(part: Part, text: string, marked: Range[]): Part[] {
  if (!overlaps(marked, rangeOf(part))) return [part];
  return halvesOf(part, text).flatMap((half) => unmarked(half, text, marked));
}

/** What the rules cut out of a function that `only` picks is picked too. */
function barredAfter(steps: Step[], file: string, source: Source, only: string[] | undefined): Set<string> {
  const touched = steps.flatMap((step) => (step.file === file ? step.touches : []));
  return barredBy(only && [...only, ...touched], source);
}
