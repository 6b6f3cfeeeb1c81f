import { headerComments } from "../../../languages/syntax/passage.ts";
import { textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Cut } from "../cut.ts";
import type { Region } from "../regions.ts";
import { type Idea, VERBS, verbOf, wordsOf } from "./words.ts";

const MOST_WORDS = 4;
const OPENERS =
  /^((now|then|first|next|finally|also|and|so|just|we|let's|let us|need to|have to|must|should|will|try to|step \d+|\d+)\b[\s,.:)]*)+/i;
const PHRASES: [RegExp, string][] = [
  [/^(figure|work|find) out\b/i, "determine"],
  [/^(make sure|check that|verify that)( that)?\b/i, "check"],
  [/^(deal with|take care of)\b/i, "handle"],
  [/^get rid of\b/i, "remove"],
  [/^(look|search) for\b/i, "find"],
  [/^check for\b/i, "check"],
  [/^(fill in|fill out)\b/i, "fill"],
];
const FILLERS: ReadonlySet<string> = new Set(
  "a an another the any all our its their this these those some each every up out little bit".split(" "),
);
/** A name ends before a clause or a phrase that only qualifies it. */
const ENDERS: ReadonlySet<string> = new Set(
  `if when unless while so because since that which what who whether where how and or but as to of in on at by for from with without into onto
  against over under through between per before after using via until than is are was were be been has have had do does can could may might will would should must not no it them we
  us you here there too only again first now`.split(/\s+/),
);

/** Names from what the author wrote above the code, or beside the branch that it fills. */
export function fromComment(
  cut: Cut,
  region: Pick<Region, "heading" | "block" | "endsAtEdge" | "crossings">,
  { source }: Site,
): Idea[] {
  const said = (ranges: Region["heading"]): string =>
    ranges.map((comment) => textOf(source, comment).replace(/^[#/\s*=-]+/, "")).join(" ");
  const isWhole = cut.statements.length === region.block.statements.length;
  const ideas: Idea[] = [];
  // A comment heads its own paragraph, and says nothing of the next.
  if (region.endsAtEdge && region.crossings === 0) {
    const command = commandIn(said(region.heading));
    if (command) ideas.push({ words: command, confidence: 1 });
  }
  if (isWhole && region.block.parent?.kind === "if") {
    const label =
      labelIn(said(headerComments(source, region.block))) ??
      (region.crossings === 0 ? labelIn(said(region.heading)) : undefined);
    if (label) ideas.push({ words: [verbOf(cut) ?? "handle", ...label], confidence: 0.86 });
  }
  return ideas;
}

/** "Strip the trailing whitespace, if any" gives strip, trailing, whitespace. */
function commandIn(comment: string): string[] | undefined {
  const opened = comment.trim().replace(OPENERS, "");
  const sentence =
    PHRASES.reduce((text, [phrase, verb]) => text.replace(phrase, verb), opened).split(/[,;:(]|\.(?:\s|$)| -/)[0] ?? "";
  const [verb = "", ...rest] = wordsOf(sentence.replace(/'s\b/g, ""));
  const end = rest.findIndex((word) => ENDERS.has(word));
  const object = rest.slice(0, end < 0 ? undefined : end).filter((word) => !FILLERS.has(word));
  // In "Copy Chrome, IE and Opera", the comma parts a list and ends nothing.
  if (/^\w+ \w+, (?!if|when|unless|then|but|so|and|or|as|since|because)/.test(opened)) return undefined;
  // "Strip comments and count lines" would be named for half of what it does.
  const doesMore = end >= 0 && rest[end] === "and" && VERBS.has(rest[end + 1] ?? "");
  return VERBS.has(verb) &&
    !doesMore &&
    object[0] !== "sure" &&
    // Such a comment's point is in its condition.
    !/^raise (error|exception)$/.test(`${verb} ${object.join(" ")}`) &&
    // "Find next ; and =" has no word for what it finds.
    object.some((word) => !/^(next|last|previous|other)$/.test(word)) &&
    object.length < MOST_WORDS &&
    object.every((word) => word.length > 1)
    ? [verb, ...object]
    : undefined;
}

/** "A continuation line" gives continuation, line. */
function labelIn(comment: string): string[] | undefined {
  const words = wordsOf(comment).filter((word) => !FILLERS.has(word));
  const isLabel =
    /^[\p{L}\s-]+[.?]?$/u.test(comment.trim()) && words.length <= 3 && !words.some((word) => ENDERS.has(word));
  return isLabel &&
    words.length > 0 &&
    !VERBS.has(words[0] ?? "") &&
    !/^(todo|fixme|xxx|noqa|hack|ok)$/.test(words[0] ?? "")
    ? words
    : undefined;
}
