import type { ProjectPath } from "../../../languages/types.ts";
import { sum } from "../../../run/collections.ts";
import { someOf } from "../../../run/words.ts";
import { bothEnds, fenced } from "../../models/prompt.ts";
import { editableBy, isEditable } from "./bounds.ts";
import { briefOf } from "./brief.ts";
import { filesBetween } from "./changes.ts";
import type { PursueCard, Pursuit } from "./types.ts";
import type { Version } from "./version.ts";

/** Characters of code in one question, however large the project. */
export const roomAtFirst: number = 24_000;
export const leastRoom: number = 1500;
const mostSearched: number = 2000;

interface Setting {
  room: number;
  /** What the model asked to read: a path, or `path:line`. */
  asked?: string[];
  previous?: Pursuit;
}

interface Question {
  question: string;
  partlyShown: ProjectPath[];
}

/** The goal, and the code that most likely matters. A retry gets only its last output and the failure. */
export function questionFor(card: PursueCard, version: Version, { room, asked = [], previous }: Setting): Question {
  const { workflow, bounds, feedback, advice } = card;
  const written = Object.keys(version.changes).filter((file) => isEditable(bounds, file) && version.files.has(file));
  const isRetry = workflow === "develop" && !!feedback && card.attempt > 1 && written.length > 0 && !previous?.fault;
  const ranked = byRelevance(card, version);
  const [first, rest] = [ranked.slice(0, 1), ranked.slice(1)];
  const wanted = [...asked, ...(isRetry ? written : [...first, ...card.files.slice(0, 3), ...rest.slice(0, 20)])];

  const shown: ProjectPath[] = [];
  const partlyShown: ProjectPath[] = [];
  const code: string[] = [];
  let left = room;
  for (const request of new Set(wanted)) {
    const [, file = "", line] = /^(?:\.\/)?(.*?)(?::(\d+))?$/s.exec(request) ?? [];
    const whole = version.textOf(file);
    if (whole === undefined && asked.includes(request)) code.push(`${file} cannot be shown.`);
    if (whole === undefined || (!line && shown.includes(file))) continue;
    const text = version.hide(whole);
    const fits = !line && text.length <= (isEditable(bounds, file) || asked.includes(request) ? left : left / 2);
    if (!fits && left < room / 4) continue;
    const part = fits ? { text, title: file } : excerpt(file, text, Number(line ?? lineAbout(card, text)), left / 2);
    code.push(`${part.title}\n${fenced(part.text)}`);
    shown.push(file);
    if (part.text !== text) partlyShown.push(file);
    left -= part.text.length + 100;
  }

  const others = [...new Set([...card.files, ...ranked])].filter(
    (file) => version.files.has(file) && !shown.includes(file),
  );
  const wasUndone = previous?.log && (previous.fault || filesBetween(previous.changes, version.changes).length > 0);
  const quote = (text: string): string => fenced(bothEnds(version.hide(text), Math.max(room / 6, 600)));
  const sections = [
    briefOf(card),
    `## ${isRetry ? "Your work so far" : "The code as it stands"}`,
    code,
    others.length > 0 ? `Not shown: ${someOf(others, 40)}.` : [],
    advice ? `## A reviewer's instructions\n\nYour own rules come first.\n${fenced(advice)}` : [],
    wasUndone ? `## Your last answer, which was undone\n\n${quote(previous.log)}` : [],
    feedback ? `## What became of the last attempt\n\n${quote(feedback)}` : [],
  ];
  return { question: sections.flat().join("\n\n"), partlyShown };
}

/** The editable files: first those that the goal, the failure and the tests name, or share rare words with. */
function byRelevance({ goal, feedback = "", files, bounds }: PursueCard, version: Version): ProjectPath[] {
  const said = [goal, feedback, ...files.slice(0, 10).map((file) => version.textOf(file) ?? "")].join("\n");
  const words = wordsOf(said);
  const byName = (file: ProjectPath): number =>
    (goal.includes(file) ? 100 : 0) + (words.has(file.replace(/^.*\/|\.\w+$/g, "").toLowerCase()) ? 10 : 0);
  const editable = [...version.files].filter(editableBy(bounds)).sort((a, b) => byName(b) - byName(a));
  const shared = editable.map((file, index) =>
    index < mostSearched ? [...wordsOf(version.textOf(file) ?? "")].filter((word) => words.has(word)) : [],
  );
  const uses = new Map<string, number>();
  for (const word of shared.flat()) uses.set(word, (uses.get(word) ?? 0) + 1);
  const rarity = (own: string[] = []): number => sum(own, (word) => 1 / (uses.get(word) ?? 1));
  return editable
    .map((file, index) => ({ file, score: byName(file) + rarity(shared[index]) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}_][\p{L}\d_]{2,}/gu));
}

/** A little above the first use of the goal's longest word that the text holds. */
function lineAbout({ goal }: PursueCard, text: string): number {
  const lower = text.toLowerCase();
  const word = [...wordsOf(goal)].sort((a, b) => b.length - a.length).find((each) => lower.includes(each));
  return word ? lower.slice(0, lower.indexOf(word)).split("\n").length - 10 : 1;
}

function excerpt(file: ProjectPath, whole: string, line: number, room: number): { title: string; text: string } {
  const lines = whole.split("\n");
  const from = Math.max(1, Math.min(line, lines.length));
  const rest = lines.slice(from - 1).join("\n");
  const text = rest.length <= room ? rest : rest.slice(0, rest.lastIndexOf("\n", room) + 1 || room).toWellFormed();
  const to = from + text.trimEnd().split("\n").length - 1;
  return { title: `${file}, only lines ${from} to ${to} of ${lines.length}`, text };
}
