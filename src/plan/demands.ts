import type { Demand, Hazard, Kind } from "./types.ts";
import * as says from "./vocabulary.ts";

/** Splits a task into the things that it asks for, without those that it rules out. */
export function demandsOf(task: string): Demand[] {
  return clausesOf(plain(task).replace(ruledOut, " ")).map((text) => {
    const wording = wordingOf(text);
    const kind = kindOf(wording);
    // "Update the docs and the password hashing" also names code.
    const [, also = ""] = /^(?:update|fix|change) the (?:docs|readme) and (the .*)/i.exec(wording) ?? [];
    if (also && !isHarmless(kindOf(also))) return { text, kind: "fix", hazards: hazardsIn(also) };
    return { text, kind, hazards: isHarmless(kind) ? [] : hazardsIn(wording) };
  });
}

/** What a task says to leave alone. */
export function exclusionsOf(task: string): string {
  return (plain(task).match(ruledOut) ?? []).join(" ");
}

/** Such work leaves behaviour as it is, whatever code it is in. */
export function isHarmless(kind: Kind): boolean {
  return ["docs", "cosmetic", "batch", "tests"].includes(kind);
}

const rest: string = String.raw`(?:(?! but | just | only |\. |只|但)[^,;:。()\n]){0,120}`;
const touching: string = "(?:touch|chang|modify|alter|affect|break|edit|refactor|rewrit|add|involv|redesign)\\w*";

// "Without authentication" and "does not check the password" report a fault, so they are not among these.
const ruledOut: RegExp = new RegExp(
  [
    String.raw`\b(?:without|do not|don't|never|no need to|must not|avoid|not) ${touching}${rest}`,
    String.raw`\b(?:(?:this|it) is |it's )?(?:not|isn't) (?:an? |about |related to )(?:\w+ )?(?:security|refactor|feature|architect|auth|rewrite)${rest}`,
    String.raw`\b(?:except|excluding|apart from|but not|unrelated to|nothing to do with)\b${rest}`,
    String.raw`\bno (?:[\w-]+ ){1,3}(?:changes?|impact|implications|work|needed)\b|\bno (?:new features?|refactoring)|\bnon-security|\bnot security[- ]\w+`,
    String.raw`\b(?:leave|leaving|keep|keeping) ${rest} (?:alone|untouched|unchanged|as is)`,
    `(?:不要|不用|不必|不得|不需要|无需|请勿|别|不)(?:去|做)?(?:涉及|改|修改|动|碰|触碰|影响|重构|调整|新增|引入)${rest}`,
    `(?:不是|并非|不属于)(?:安全|重构|新功能|架构)${rest}|[与和跟]${rest}无关|除了${rest}[以之]外|保持${rest}不变`,
  ].join("|"),
  "gi",
);

const verb: string =
  String.raw`(?:(?:also|then) )?(?:fix|patch|add|implement|refactor|update|remove|rename|rewrite|redesign|migrate|write|document|split|optimi[sz]e|create|build|replace|harden|encrypt|drop|delete|rotate|change|switch|make|prevent|enforce|require|speed)\b` +
  "|修复|修改|修正|新增|添加|增加|实现|重构|更新|删除|补充|重写|重新设计|迁移|优化|编写|支持|加密|把|给";
const boundary: RegExp = new RegExp(
  String.raw`[;。\n]|[.!?] |(?:,? (?<!(?:find|search|how to \w+) )(?:and|then|plus) |, ?|,?(?:并且?|然后|同时|顺便|以及|另外|再))(?=${verb})`,
  "gi",
);

/** Full-width letters and punctuation become ASCII. */
function plain(task: string): string {
  return task
    .normalize("NFKC")
    .replaceAll("’", "'")
    .replace(/[^\S\n]+/g, " ");
}

function clausesOf(text: string): string[] {
  // In "In the login module, fix a typo", the first part only says where.
  const joined = text.replace(/^((?:in|for|across) [^,]{1,80}|[在对][^,]{1,60}),/i, "$1 ");
  return joined
    .split(boundary)
    .map((clause) => clause.replace(/^[\s,:]+|[\s,.:]+$/g, ""))
    .filter((clause) => /[\p{L}\d]/u.test(clause));
}

/** A path is no part of the wording: what its file holds is judged instead. */
function wordingOf(clause: string): string {
  return clause
    .replace(/(?<![\w./-])(?:[\w./-]+\.(?:md|mdx|rst|adoc)\b|docs?\/[\w./-]*)/gi, "docs")
    .replace(/(?<![\w./-])[\w./-]+\.(?:py|[cm]?[jt]sx?|go|rs|java|rb|php|c|cpp|cs)\b/g, "file")
    .replace(says.falseFriends, " ")
    .trim();
}

function kindOf(wording: string): Kind {
  if (says.documenting.test(wording)) return "docs";
  if (says.newAbility.test(wording)) return "feature";
  if (!isAgainstThreat(wording)) {
    if (says.docs.test(wording) && !says.docsAsProduct.test(wording)) return "docs";
    const head = headOf(wording);
    const isNew = says.feature.test(head) && !says.fixing.test(head);
    const isReworked = /^refactor|^重构/i.test(wording);
    if (says.spelling.test(wording) && !isNew) return "cosmetic";
    if (says.looks.test(head) && !isNew && !isReworked) return "cosmetic";
    if (says.tests.test(wording)) return "tests";
    if (isBatch(wording) && !isReworked) return "batch";
  }
  return kindByVerb(wording);
}

/** "Fix the XSS in the docs" mends a hole, and "fix a typo in the XSS docs" does not. */
function isAgainstThreat(wording: string): boolean {
  const head = headOf(wording);
  const isMending = says.fixing.test(wording) || /^(?:remove|prevent|close|harden|escape)\b|防止|移除/i.test(wording);
  // A typo is no longer harmless once it is said to open a hole.
  const [, effect = ""] = /\b(?:that|which) (?:lets|allows|causes|leads to|exposes)\b(.*)/i.exec(wording) ?? [];
  if (isMending && says.threat.test(effect)) return true;
  // A leaked secret is one wherever it is written.
  if (/^(?:remove|rotate|revoke)\b.*\b(?:key|secret|password|token)s?$/i.test(head)) return says.threat.test(wording);
  return isMending && says.threat.test(head) && ![says.docs, says.spelling].some((list) => list.test(head));
}

/** What is acted on. English puts it before its qualifiers, and Chinese after them. */
function headOf(wording: string): string {
  if (/\p{Script=Han}/u.test(wording)) return wording.replace(/(?<=.{2}).*的(?=.{2})/, "");
  return wording.split(/ (?:in|of|for|to|on|about|from|with|that|when|so|by|across) /i)[0] ?? wording;
}

function isBatch(wording: string): boolean {
  if (!says.batch.test(wording) || /^(?:implement|build|support|let|allow)\b|\bfeature\b|功能|^支持/i.test(wording)) {
    return false;
  }
  // Replacing a cipher everywhere is as mechanical as a rename, but changes what the code does.
  const isSwap = /\b(?:replace|update|upgrade|remove|change|convert|bump)\b|升级|替换|换成|修改|更新|改[成为]/i.test(
    wording,
  );
  const isInert = /unused|renam|copyright|header|quotes|whitespace|重命名|改名|未使用|版权|缩进/i.test(wording);
  return !isSwap || isInert || hazardsIn(wording).length === 0;
}

const verbs: [Kind, RegExp][] = [
  ["refactor", says.refactoring],
  ["optimize", says.speed],
  ["fix", says.fixing],
  ["fix", says.tweak],
  ["feature", says.feature],
];

/** The first verb decides: "add a button to fix typos" is a feature. */
function kindByVerb(wording: string): Kind {
  const found = verbs
    .map(([kind, list]) => ({ kind, list, at: wording.search(list) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  // "Update" and "change" say little, so a later verb outranks them.
  const telling = found.find(({ list, at }) => list !== says.tweak && (at > 0 || found[0]?.list !== says.tweak));
  const kind = (/^add\b/i.test(wording) ? found[0] : (telling ?? found[0]))?.kind ?? "unknown";
  return kind === "optimize" && says.refactoring.test(wording) ? "refactor" : kind;
}

const hazardLists: [Hazard["type"], RegExp][] = [
  ["security", says.threat],
  ["security", says.guarded],
  ["core architecture", says.architecture],
  ["irreversible", says.irreversible],
];

function hazardsIn(wording: string): Hazard[] {
  const spaced = `${wording}\n${wording.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ")}`;
  return hazardLists.flatMap(([type, list]) => {
    const [phrase] = list.exec(spaced) ?? [];
    return phrase ? { type, evidence: `the task says "${phrase}"` } : [];
  });
}
