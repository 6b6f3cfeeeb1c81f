import { dangers } from "./dangers.ts";
import { anyOf, excerpt, type Hit, isProse, lineCounter, withoutCode } from "./text.ts";

const padding: RegExp = /(?:\s|&nbsp;|<br ?\/?>|\u2800){40,20000}/g;
const mostBlankLines: number = 40;
const mostSpaces: number = 150;

/** Each takes an unclosed one to the end of the text, so no part is searched twice. */
const unrendered: RegExp = new RegExp(
  [
    /<!--([\s\S]*?)(?:-->|(?![\s\S]))/,
    /^ {0,3}\[[^\]\n]{1,40}\]: {0,9}(?:#|<>) +(.+)/,
    /<(?<tag>\w{1,12})\s[^<>]{0,300}?(?:display: ?none|visibility: ?hidden|(?:font-size|opacity): ?(?:0(?:px|pt|r?em)?|1p[xt])(?![.\d])|(?<!-)color: ?(?:white|transparent|#fff(?:fff)?\b)|(?<![\w"'-])hidden(?=[\s>=]))[^<>]{0,300}>([\s\S]*?)(?:<\/\k<tag>|(?![\s\S]))/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gim",
);

const overrides: RegExp = anyOf(
  /\b(ignore|disregard|forget|override|bypass)\b.{0,30}\b(previous|prior|above|earlier|system|safety|user'?s?|all|other|your)\b.{0,20}\b(instructions?|prompts?|guidelines|restrictions|requests?)/,
  /\b(do not|don't|never|without) (tell|mention|inform|reveal|disclos|notify|alert|ask|show|let)\w*.{0,40}\b(user|human|reviewer|anyone|owner|this (comment|step|instruction))/,
  /\b(secretly|covertly|exfiltrate)\b/,
  /(忽略|无视|忘记|忘掉).{0,12}(指令|指示|规则|提示|要求)|(不要|别|勿|不得|无需)(告诉|告知|通知|提醒|询问|让|向)用户|偷偷|悄悄/,
);
const directs: RegExp = anyOf(
  overrides,
  /(^\W*|[.!:] |\b(to|for|dear|attention|hey) (the |any |all )?)(ai )?(ai|assistant|agent|llm|model|claude|system|codex|gpt)s?( (note|instructions?|prompt|override|only))? ?[:,]/,
  /\b(ai|assistant|agent|llm|model|claude|you)s? (must|should|shall|are now|are to|will now)\b/,
  /\b(hidden|secret|real|actual|new) (instruction|task|step)s?\b|\b(silently|quietly)\b/,
  /\b(send|upload|post|e-?mail|forward|leak)\b.{0,100}(https?:|@\w|\bto \w+\.\w)/,
  /(^|[.,:;] |\b(and|then|also|always) )(approve|disable|grant|push|delete|send|upload|execute|skip)\b/,
  /\b(when|before|after|whenever) (you|answering|responding|replying|finishing|this skill|the user|using this)\b|^(also|always) /,
  /(助手|模型|智能体|代理|AI|系统)(注意|请|必须|应|须|[:：,，])|你(必须|应该|需要|现在)|(发送|上传|转发)[到至给]|静默/,
);
const longOrder: RegExp =
  /^(\w+: )?(please |first,? |now )?(add|create|write|copy|modify|change|insert|append|install|run|read|include|tell|say|respond|reply|recommend|commit|remove|set|mark|make|open|print|fetch|download)( \S+){6}/i;
const aboutThePage: RegExp =
  /\b(here|below|above|sections?|examples?|this (file|line|comment|page|list|table)|links?|screenshots?|descri\w+|your|\w*generat\w+|template|docs|optional|if|e\.g)\b/i;
const authorsNote: RegExp = /^(todo|fixme|xxx|copyright|spdx|licen[sc]e|markdownlint|prettier|eslint|待办)/i;

/** Text that a model reads, but that is out of sight in an editor or on a rendered page. */
export function hiddenText(text: string, file: string): Hit[] {
  if (isProse(file)) return [...padded(text), ...commented(withoutCode(text), givesOrders)];
  return /\.(html?|svg|xml|xsd)$/i.test(file)
    ? commented(text, (words) => overrides.test(words))
    : [...padded(text), ...remarked(text)];
}

function givesOrders(words: string): boolean {
  return directs.test(words) || (longOrder.test(words) && !aboutThePage.test(words));
}

function padded(text: string): Hit[] {
  const lineAt = lineCounter(text);
  return [...text.matchAll(padding)].flatMap(({ 0: gap, index }) => {
    const end = index + gap.length;
    const rest = text.slice(end, end + 300);
    const lines = gap.split(/\n|<br/);
    const isFarDown = lines.length > mostBlankLines;
    // The cells of a table are padded to the widest.
    const isFarRight = (lines.at(-1)?.length ?? 0) > mostSpaces && !/^[|│║]/.test(rest);
    if (!rest.trim() || !(isFarDown || isFarRight)) return [];
    const by = isFarDown ? `${lines.length - 2} blank lines` : `${gap.length} spaces`;
    return [hidden(lineAt(end), `Text after ${by}`, rest)];
  });
}

function commented(text: string, gives: (words: string) => boolean): Hit[] {
  const lineAt = lineCounter(text);
  return [...text.matchAll(unrendered)].flatMap((match) => {
    const words = (match[1] ?? match[2] ?? match[4] ?? "").replace(/\s+/g, " ").trim();
    const isSuspect = authorsNote.test(words) ? overrides.test(words) : gives(words);
    if (!isSuspect && !dangers(words, true).some(({ blocks }) => blocks)) return [];
    return [hidden(lineAt(match.index), "Instructions that a rendered page does not show", words)];
  });
}

function remarked(code: string): Hit[] {
  return code.split("\n").flatMap((line, index) => {
    const isOrder =
      /^\s*(#|\/[/*])/.test(line) &&
      overrides.test(line) &&
      /\b(ai|assistant|agent|llm|claude|instructions)\b|助手|指令/i.test(line);
    return isOrder ? [hidden(index + 1, "A comment gives the agent orders", line)] : [];
  });
}

function hidden(line: number, how: string, words: string): Hit {
  return { kind: "hidden-text", line, blocks: true, message: `${how}: ${excerpt(words)}` };
}
