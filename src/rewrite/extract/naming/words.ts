import type { Expression } from "../../../languages/syntax/tree.ts";
import { findAll, ungrouped } from "../../../languages/syntax/walk.ts";
import type { Cut } from "../cut.ts";

/** A possible name, as words. */
export interface Idea {
  words: string[];
  confidence: number;
}

export const VERBS: ReadonlySet<string> = new Set(
  `accumulate add adjust advance align allocate append apply assemble assign attach balance build cache calculate call cancel check choose clamp
  clean clear close collapse collect combine compare compile compress compute configure consume convert copy count create cut decode
  deduplicate delete derive describe detect determine discard dispatch display download draw drop dump emit encode enforce ensure escape
  estimate evaluate exclude execute expand export extend extract fetch fill filter find finish fix flatten flush fold format gather generate get
  group guess handle highlight identify ignore include increment indent infer initialise initialize insert install interpolate join label link load
  locate log look make map mark match measure merge move normalise normalize notify open pack pad parse pick place pop populate prepare print
  process propagate prune publish push put raise rank read rebuild record reduce refresh register reject release remove rename render reorder
  repair replace report reset resolve restore retrieve retry reverse rewrite rotate round run sanitize save scale scan schedule search select send
  serialize set shift show shrink skip sort split squeeze start stop store strip submit substitute sum summarize swap sync tokenize transform
  translate traverse trim truncate unpack unquote update upload validate verify visit walk warn wrap write`.split(
    /\s+/,
  ),
);

const VAGUE: ReadonlySet<string> = new Set(
  "tmp temp ret retval res result results rv val value values out obj object data foo var arr lst buf elem el idx self this that cls args kwargs acc accum partial inp stuff int str sys os thing other new old cur".split(
    " ",
  ),
);
const SYMBOLS: Record<string, string> = {
  " ": "whitespace",
  "\\n": "newline",
  "\\t": "tab",
  "\\\\": "backslash",
  $: "dollar",
  "%": "percent",
  "#": "hash",
  "*": "star",
  "?": "question_mark",
  "!": "bang",
  "@": "at_sign",
  "&": "ampersand",
  "|": "pipe",
  ":": "colon",
  "::": "double_colon",
  ";": "semicolon",
  ",": "comma",
  ".": "dot",
  "/": "slash",
  "-": "dash",
  "--": "double_dash",
  "+": "plus",
  "=": "equals",
  "(": "paren",
  "[": "bracket",
  "{": "brace",
  "<": "angle_bracket",
  '"': "quote",
  "'": "quote",
};

export function wordsOf(identifier: string): string[] {
  const spaced = identifier.replace(/([a-z\d])([A-Z])/g, "$1 $2").replace(/([A-Z]+)([A-Z][a-z])/g, "$1 $2");
  return (spaced.match(/\p{L}[\p{L}\p{Mn}\p{Mc}\d]*/gu) ?? []).map((word) => word.toLowerCase());
}

/** The words of a variable's name, unless it says nothing of what it holds. */
export function telling(identifier: string | undefined): string[] | undefined {
  const words = wordsOf(identifier ?? "");
  const whole = words.join("");
  const isShort = whole.length < 3 && !/^(tz|id|ip|db)$/.test(whole) && /^[a-z\d]*$/.test(whole);
  return isShort || words.length > 4 || VAGUE.has(whole.replace(/\d+$/, "")) ? undefined : words;
}

/** What an expression is about: `self.options[key].strip()` is about options. */
export function subjectOf(expression: Expression | undefined): string | undefined {
  const node = expression && ungrouped(expression);
  if (node?.kind === "expression" && node.operator === "typeof") return subjectOf(node.children[0] as Expression);
  if (node?.kind === "name" || node?.kind === "member") return node.name;
  if (node?.kind === "index")
    return node.keys[0]?.kind === "literal" && /^["'][a-z]\w+["']$/i.test(node.keys[0].text)
      ? node.keys[0].text
      : subjectOf(node.object);
  if (node?.kind !== "call") return undefined;
  return node.callee.kind === "member" && !/^(self|this)$/.test(subjectOf(node.callee.object) ?? "")
    ? subjectOf(node.callee.object)
    : subjectOf(node.callee.kind === "name" ? node.args[0] : node.callee);
}

/** A word for a string literal: the one in it, or the name of its symbol. */
export function wordsOfLiteral(literal: string): string[] | undefined {
  const content = /^[a-z]*(["'])(.*)\1$/i.exec(literal)?.[2];
  if (content === undefined) return undefined;
  if (Object.hasOwn(SYMBOLS, content)) return SYMBOLS[content]?.split("_");
  const words = wordsOf(content);
  return !content.includes("\\") && words.length <= 3 && words.join("").length > 1 ? words : undefined;
}

/** The verb that the function's name starts with, if the cut does that too: `write_value` may have a `write_dict`. */
export function verbOf({ home, statements }: Cut): string | undefined {
  const [verb = ""] = wordsOf(home.name.name);
  if (!VERBS.has(verb) || /^(get|set|run|make|find|check|guess|look|add|start|call|open|close)$/.test(verb))
    return undefined;
  const isSpelt = statements.some((statement) =>
    findAll(statement, "call").some(({ callee }) => "name" in callee && wordsOf(callee.name)[0]?.startsWith(verb)),
  );
  return isSpelt || !/^(read|write|load|save|print|send|fetch|dump)$/.test(verb) ? verb : undefined;
}

export function singular(words: string[]): string[] {
  return words.map((word, index) =>
    index === words.length - 1 ? word.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : word,
  );
}
