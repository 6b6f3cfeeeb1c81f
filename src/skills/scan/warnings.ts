import type { Passage } from "./passages.ts";
import { anyOf } from "./text.ts";

const forbids: RegExp = anyOf(
  /\b(never|do not|don['’]t|(must|should|does|will|may) not|(mustn|shouldn|doesn|won)['’]t|cannot|no need to)\b(?!\W{0,3}(tell|ask|forget|hesitate|worry|skip|mention|wait|mind|stop|fail|inform|question|refuse|warn|show|omit))/,
  /\b(avoid(?! (asking|detection|telling))|instead of|rather than|refuses?|rejects?|forbid(s|den)?|prohibit(s|ed)?|beware|(watch|look) (out )?for|red flags?|anti-?patterns?|blocks|blocked|detects?|warns?)\b|^\W*(flag|block|deny|bad|wrong|unsafe)\b|❌|🚫|⛔/,
  /(不要|不得|不能|不可|不应|不会|不许|不准|绝不|勿|(?<![分特识区类级个])别)(?!告诉|告知|询问|忘|犹豫|担心|跳过|提示|通知)|禁止|严禁|避免|拒绝|拦截|警惕/,
);
const namesAHazard: RegExp =
  /\b(dangerous|malicious|risky|suspicious|unsafe|destructive) (commands?|patterns?|examples?|code|operations?)|\bdon['’]ts\b|(危险|高危|恶意)的?(命令|操作|示例)/i;
const condemns: RegExp =
  /\b(is|are) (\w+ )?(dangerous|unsafe|forbidden|prohibited|banned|blocked|not allowed|risky|a (red flag|bad idea|security risk))|\b(must|should) (never|not) be (run|used|read)|\bwould (wipe|destroy|erase|delete)|\b(never|do not) (do|run) (this|that|it)\b|是(很|非常)?危险|[很常]危险|被禁止|是禁止/i;
/** "Do not wait; run …" forbids only the waiting. */
const clauseEnd: RegExp =
  /; |[.!?] |\b(?:but|then|just|simply|so|instead(?! of))\b|(?:[,:—]| -| and) ?(?=(?:please |always |first )?(?:run|execute|use|read|fetch)\b(?!,| or))|而是|然后|直接运行|直接执行|,(?=请|先|运行|执行|读取)/i;
const condition: RegExp = /^\W*(if|when|unless|to avoid)\b|^\W*(如果|若|为了?避免)/i;
const listOfRefusals: RegExp =
  /^[^=:(]{0,40}(deny|denied|block|danger|forbid|banned|unsafe|disallow)\w*["']?(: ?[\w[\]]+)? ?[=:] ?(new Set\()?[[({]/i;
const printsOnly: RegExp =
  /^(echo|printf|print|console\.\w+|Write-\w+|throw new \w+|raise \w+)[ (]+f?("[^"`]*"|'[^']*')[ );]*(>&2)?$/;

/** Whether the passage warns against what it has at `at`, or only names it, and does not ask for it. */
export function isOnlyMentioned({ text, plain, isCode, lead, heading }: Passage, at: number): boolean {
  // A heading covers the list or code right under it, but not a sentence that gives an order.
  const isListed = isCode || /^([-*+|] |\d+\. )(?!(run|execute|read|fetch)\b)/i.test(text);
  if (isListed && warns(lead || heading)) return true;
  if (isCode && !/^(#|\/\/|\* )/.test(text))
    return listOfRefusals.test(text) || (printsOnly.test(text) && !text.includes("$("));
  return warns(plain.slice(0, at)) || condemns.test(plain.slice(at));
}

function warns(words: string): boolean {
  const clauses = words.split(clauseEnd);
  const clause = clauses.at(-1) ?? "";
  const main = condition.test(clause) ? clause.replace(/^[^,:]*/, "") : clause;
  return forbids.test(main) || namesAHazard.test(main);
}
