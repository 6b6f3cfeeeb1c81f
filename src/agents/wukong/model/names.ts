import { languageOf } from "../../../languages/syntax-of.ts";
import { functionParts, type Part } from "../../../rewrite/parts/part.ts";
import type { Step } from "../../../rewrite/types.ts";
import { wordsIn } from "../../../run/words.ts";
import { withoutThoughts } from "../../models/answer.ts";
import { converse } from "../../models/converse.ts";
import { PromptTooLong } from "../../models/errors.ts";
import { fenced, instructions } from "../../models/prompt.ts";
import type { Brief } from "./propose.ts";
import type { Proposal } from "./types.ts";

const word: RegExp = /[\p{ID_Continue}$]+/gu;

/** The functions that the rules added. Their names are in no original, so each use of one is the rules' own. */
export function extractedHelpers(file: string, original: string, text: string, steps: Step[]): Part[] {
  const source = languageOf(file)?.parse(text);
  const old = wordsIn(original);
  const byRules = steps.flatMap((step) => (step.file === file && step.rule !== "model" ? step.touches : []));
  const isHelper = (part: Part): boolean => byRules.includes(part.scope) && !old.has(nameOf(part));
  return source ? functionParts(file, source).filter(isHelper) : [];
}

/** Asks for better names for these helpers of one file. The model writes no code: each name is put in from here. */
export async function proposeNames(brief: Brief, helpers: Part[]): Promise<Proposal[]> {
  const { agent, model, texts } = brief;
  const code = fenced(helpers.map(({ text }) => text).join("\n\n"));
  // The helpers are in no file that a tool could read.
  const conversation = { system: instructions("names"), question: code, tools: [] };
  const answer = await converse(agent, model, conversation).catch((error: unknown) => {
    if (error instanceof PromptTooLong && helpers.length > 1) return undefined;
    throw error;
  });
  if (!answer) {
    const proposals: Proposal[] = [];
    for (const helper of helpers) proposals.push(...(await proposeNames(brief, [helper])));
    return proposals;
  }
  const pairs = [...withoutThoughts(answer.text).matchAll(/([\w$]+)[`*()\s]*(?:->|→)[`*#\s]*([A-Za-z_][\w$]*)/g)];
  // The last name of an answer that was cut off may be half of one.
  const names = new Map(
    pairs.slice(0, answer.ending === "cut-off" ? -1 : undefined).map(([, old, name]) => [old, name]),
  );
  return helpers.flatMap((helper) => renaming(helper, names.get(nameOf(helper)), texts[helper.file] ?? ""));
}

function renaming(helper: Part, wanted: string | undefined, text: string): Proposal[] {
  const { file, scope } = helper;
  const old = nameOf(helper);
  // Its underscores keep it private.
  const name = wanted?.replace(/^_*/, /^_*/.exec(old)?.[0] ?? "");
  const words = [...text.matchAll(word)];
  if (!name || words.some(([each]) => each === name)) return [];
  const edits = words.flatMap(({ 0: each, index }) =>
    each === old ? { start: index, end: index + old.length, text: name } : [],
  );
  const why = `The model renamed \`${old}\` to \`${name}\`.`;
  const touches = [scope.slice(0, -old.length) + name];
  const step = { id: `${file}:${scope}:model-name`, file, rule: "model", scope, line: 1, why, touches, edits };
  return [{ steps: [step], adds: [`${file} function ${name}`] }];
}

function nameOf({ scope }: Part): string {
  return scope.replace(/.*[.#]/, "");
}
