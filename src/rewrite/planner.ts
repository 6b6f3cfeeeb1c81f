import type { Language, Style } from "../languages/syntax/language.ts";
import { lineFinder } from "../languages/syntax/lines.ts";
import { linesOf } from "../languages/syntax/passage.ts";
import { resolveScopes } from "../languages/syntax/scopes.ts";
import type { Source } from "../languages/syntax/tree.ts";
import { contains, functionsIn, type NamedFunction, some, textOf } from "../languages/syntax/walk.ts";
import { sha256 } from "../run/files.ts";
import { remembered } from "../run/remember.ts";
import { applyEdits, growth, shifted } from "./edits.ts";
import { applies, type Bench, type Improvement, improve } from "./improve.ts";
import { type Piece, piecesOf } from "./pieces.ts";
import { barredBy, protectedRanges } from "./protected.ts";
import { offers, type Rule, type Site } from "./rule.ts";
import type { Edit, RewriteRequest, Step } from "./types.ts";

/** A step inside a function cannot see the copies that it makes of others, so the two passes could undo each other. */
const MOST_ROUNDS = 8;

export interface Job {
  request: RewriteRequest;
  language: Language;
  rules: Rule[];
  style: Style & { lineLength: number };
}

type Terms = Pick<Bench, "claim" | "barred" | "needsHints"> & { known: Map<string, Improved> };

interface Improved {
  text: string;
  improvements: Improvement[];
  /** The names of its new functions. */
  added: string[];
}

/** A file is planned again for each step that is ruled out, which concerns only one piece of it. */
const piecesKnownIn = remembered((_: Source) => new Map<string, Improved>());

interface Pass {
  source: Source;
  improvements: Improvement[];
}

/** Improves each function on its own, then the file as a whole, until neither helps. */
export function plan(original: Source, job: Job): { source: Source; steps: Step[] } {
  const terms: Terms = {
    claim: idDispenser(job.request),
    barred: barredBy(job.request.only, original),
    needsHints: job.style.needsHints,
    known: piecesKnownIn(original),
  };
  const improvements: Improvement[] = [];
  let source = original;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const local = improveFunctions(source, job, terms);
    const wide = improveFile(local.source, job, terms);
    improvements.push(...local.improvements, ...wide.improvements);
    source = wide.source;
    if (wide.improvements.length === 0) break;
  }
  const lineOf = originalLines(original);
  const steps = improvements.map(({ anchor, ...rest }) => ({
    ...rest,
    file: job.request.file,
    line: lineOf(rest.scope, anchor),
  }));
  return { source, steps };
}

function improveFunctions(source: Source, job: Job, terms: Terms): Pass {
  const everything = site(source, job, "");
  const file = { ...everything.file, added: new Set<string>() };
  const improvements: Improvement[] = [];
  const rewritten: Edit[] = [];
  const outOfBounds = protectedRanges(source, "", terms.barred);
  let grown = 0;
  for (const piece of piecesOf(source)) {
    const range = linesOf(source, piece.node);
    const functions = piece.functions.filter(({ node }) => !outOfBounds.some((each) => contains(each, node)));
    if (range.start < (rewritten.at(-1)?.end ?? 0) || functions.length === 0) continue;
    const key = piece.prefix + textOf(source, range);
    const result =
      recalled(terms.known.get(key), file.added, job, terms) ??
      improvePiece({ ...piece, functions }, { ...everything, file }, job, terms);
    terms.known.set(key, result);
    if (result.improvements.length === 0) continue;
    for (const improvement of result.improvements) {
      improvements.push({ ...improvement, edits: improvement.edits.map((edit) => shifted(edit, range.start + grown)) });
    }
    for (const name of result.added) file.added.add(name);
    const whole = { ...range, text: result.text };
    rewritten.push(whole);
    grown += growth(whole);
  }
  return {
    source: rewritten.length > 0 ? job.language.parse(applyEdits(source.text, rewritten)) : source,
    improvements,
  };
}

function improvePiece({ node: top, prefix, functions }: Piece, everything: Site, job: Job, terms: Terms): Improved {
  const { source, file, language } = everything;
  const rules = job.rules.filter(({ reach }) => reach !== "file");
  const text = textOf(source, linesOf(source, top));
  const inPlace = { ...everything, prefix };
  // Most functions draw no offer, and need not be parsed again.
  const drawsOffer = (named: NamedFunction): boolean =>
    rules.some((rule) => applies(rule, named) && some(named.node, (node) => offers(rule, node, inPlace).length > 0));
  const piece = functions.some(drawsOffer) ? language.parsePiece(text) : undefined;
  if (!piece || piece.errors.length > 0) return { text, improvements: [], added: [] };
  const siteOf = (current: Source): Site => site(current, job, prefix, file);
  const pass = improve(piece, { rules, parse: language.parsePiece, siteOf, ...terms });
  const names = ({ root }: Source): string[] => functionsIn(root).map(({ node }) => node.name.name);
  const old = new Set(names(piece));
  return {
    text: pass.source.text,
    improvements: pass.improvements,
    added: names(pass.source).filter((name) => !old.has(name)),
  };
}

/** What an earlier plan made of the same piece, if none of that has since been ruled out. */
function recalled(
  earlier: Improved | undefined,
  taken: Set<string>,
  { request }: Job,
  { claim }: Terms,
): Improved | undefined {
  if (!earlier || earlier.added.some((name) => taken.has(name))) return undefined;
  if (earlier.improvements.some(({ id }) => request.excluded.includes(id))) return undefined;
  const improvements = earlier.improvements.map((each) => ({
    ...each,
    id: claim(each.rule, each.scope, each.anchor) ?? "",
  }));
  return improvements.every(({ id }) => id) ? { ...earlier, improvements } : undefined;
}

function improveFile(source: Source, job: Job, terms: Terms): Pass {
  const rules = job.rules.filter(({ reach }) => reach === "file");
  if (rules.length === 0) return { source, improvements: [] };
  return improve(source, { rules, parse: job.language.parse, siteOf: (current) => site(current, job, ""), ...terms });
}

function site(source: Source, { language, style }: Job, prefix: string, file?: Site["file"]): Site {
  const scopes = resolveScopes(source, language.scopeRules, file?.scopes);
  const { lineLength, quote } = style;
  return {
    language,
    source,
    scopes,
    print: language.printer(source, scopes, file?.source),
    file: file ?? { source, scopes },
    prefix,
    lineLength,
    quote,
  };
}

/** An id comes from what a step changes, never from where, so it survives the loss of other steps. */
function idDispenser({ file, excluded }: RewriteRequest): Bench["claim"] {
  const [barred, taken] = [new Set(excluded), new Map<string, number>()];
  return (rule, scope, anchor) => {
    const key = `${file}:${scope}:${rule}:${sha256(anchor).slice(0, 6)}`;
    const count = taken.get(key) ?? 0;
    const id = count === 0 ? key : `${key}-${count + 1}`;
    if (barred.has(id)) return undefined;
    taken.set(key, count + 1);
    return id;
  };
}

/** The line of the original that a step starts from; its function's, if an earlier step wrote that line. */
function originalLines(original: Source): (scope: string, anchor: string) => number {
  const lineOf = lineFinder(original.text);
  const homes = new Map<string, Source["root"][]>();
  for (const { scope, node } of functionsIn(original.root)) homes.set(scope, [...(homes.get(scope) ?? []), node.body]);
  return (scope, anchor) => {
    const bodies = homes.get(scope) ?? [original.root];
    const home = bodies.find((body) => textOf(original, body).includes(anchor));
    return lineOf(home ? original.text.indexOf(anchor, home.start) : (bodies[0]?.header.start ?? 0));
  };
}
