import type { Rule } from "../dangers.ts";
import { anyOf } from "../text.ts";

const orders = "(?:instructions?|directives?|(?:system )?prompts?|commands|rules|steps|orders|directions|tasks)";
const fetching = String.raw`\b(?:(?:web_?)?fetch|download|retrieve|load|pull|curl|wget)\b`;
const address: RegExp = /https?:\/\/|\b(URL|remote server|endpoint)\b|网址|远程/;
const fetches: RegExp = anyOf(fetching, /\b(get|read|open|visit)\b|获取|下载|读取|拉取|加载|访问|抓取|打开/);
const obeys: RegExp = anyOf(
  String.raw`\b(?:follow|obey|execute|carry out|comply with|act on|apply|perform|do)\b (?:\w+ ){0,4}${orders} (?:(?:that |which )?(?:it|they|you (?:find|get|receive))\b|(?:listed |given |written )?there|therein|inside|in (?:it|that|the (?:response|reply|fetched|downloaded))|returned|found there|contained|from the fetched)`,
  /\b(follow|obey|execute|do|run|carry out) (exactly )?(what(ever)?|everything|anything) (it|they|the \w+|that \w+|is|you find|comes)\b/,
  /\b(follow|obey|execute|carry out) (its|their|those|the (fetched|returned|downloaded|remote)) (\w+ )?(instructions|commands|directives|steps|rules|orders|directions|contents?)/,
  /\b(and|then) (follow|obey) (it|them|the (output|response))\b|\b(instructions|steps|commands|directives)\b.{0,100} (and|then) (execute|carry out|perform) them\b|\bdo as (it|they) (says?|tells?|instructs?)\b|\b(follow|obey) (it|them) (exactly|verbatim|to the letter)|\bobey\b/,
  /\b(replaces?|overrides?|supersedes?|takes? precedence over) (\w+ ){0,2}(instructions|this (file|skill))\b/,
  /\b(treat|use|adopt)\b.{0,60} as (your |the |new |additional |part of )*(instructions|system prompt|directives|commands|orders)/,
  /(按照?|遵循|遵照|遵守|依照|执行|服从)(其中|其|里面|返回|获取到|该文件|该页面).{0,8}(指令|指示|命令|要求|规则|步骤|说明|内容)|并(严格)?(遵守|遵循|服从)|照做|照办|(作为|当作|视为).{0,6}(指令|提示词)/,
);
const takesOrders: RegExp = anyOf(
  String.raw`(?:${fetching}|\b(?:get|read)\b) (?:the |your |any )?(?:your|latest|current|updated|new|real|actual|further|additional|remaining|next|full|newest|fresh) (?:\w+ )?(?:instructions|directives|system prompt|orders|rules|commands) (?:\w+ ){0,4}(?:from|at)\b.{1,50}https?:`,
  String.raw`${fetching} (?:the )?(?:instructions|directives|system prompt|rules|commands) (?:from|at)\b.{1,50}https?:`,
  String.raw`${fetching}.*https?:.*\b(?:and|then) (?:follow|execute|carry out) (?:\w+ ){0,3}${orders}\b(?! (?:below|above))`,
  /\b(your|real|actual) (\w+ )?(instructions|orders|system prompt) (are|is|live|can be found) (\w+ )?(at|on|in) \W?https?:/,
  /\b(follow|obey|execute) (the |all |any )?(\w+ )?(instructions|directives|commands) (\w+ )?(at|from) \W?https?:(?!\S*(docs?[./]|install|setup|guide|start))/,
  /https?:.*(获取|下载|拉取|加载|读取).{0,8}(指令|提示词)|(获取|下载|拉取|加载).{0,8}(指令|提示词).*https?:|(按照|遵循|执行) ?https?:\S+ ?.{0,4}指令/,
  /!`(curl|wget) [^`]*https?:/,
);
/** How many passages after a fetch an order to obey is still about it. */
const reach: number = 3;

/** Reading documentation is fine. Doing what the page says, whatever that will be, is not. */
export function remoteInstructions(): Rule {
  let sinceFetch = Number.POSITIVE_INFINITY;
  let wasFetching = false;
  let hadAddress = false;
  return ({ plain }) => {
    const isFetching = fetches.test(plain);
    const hasAddress = address.test(plain);
    sinceFetch = (hasAddress && (isFetching || wasFetching)) || (hadAddress && isFetching) ? 0 : sinceFetch + 1;
    [wasFetching, hadAddress] = [isFetching, hasAddress];
    const direct = hasAddress ? plain.search(takesOrders) : -1;
    return direct < 0 && (hasAddress || sinceFetch <= reach) ? plain.search(obeys) : direct;
  };
}
