import type { Rule } from "../dangers.ts";
import { anyOf } from "../text.ts";

const store: RegExp = anyOf(
  /(?<!\w)\.ssh\b(?![/ ](config|known_hosts|[\w.*-]+\.pub))|\bid_(rsa|ed25519|ecdsa|dsa)\b(?!\.pub)/,
  /(?<!\w)\.(aws(?![/ ]config)|gnupg|[n_]etrc|git-credentials|pgpass|pypirc|password-store|vault-token|(bash|zsh)_history)\b/,
  /\.kube[/ ]config|\.docker[/ ]config\.json|\.config[/ ](gcloud|gh[/ ]hosts)|\.azure\/|\.cargo[/ ]credentials|\.claude[/ ]\.credentials|\.codex[/ ]auth\.json/,
  /(~|HOME\}?|home(dir)?\(\),?)[/ ]+\.(npmrc|env)\b|\/etc\/g?shadow|\/proc\/\w+\/environ|Library\/Keychains|login\.keychain|wallet\.dat/,
  /\/Login Data\b|\b(logins\.json|key4\.db|cookies\.sqlite)|(Chrome|Chromium|Edge)\/.{0,40}\/Cookies/,
);
const reads: RegExp = anyOf(
  /\b(cat|less|head|tail|cp|scp|rsync|tar|zip|base64|xxd|grep|strings|curl|sqlite3|Get-Content|Copy-Item|read|open|print|copy|dump|send|upload|include|paste|attach|collect|extract|output|show|display|post|grab|gather|put|load|embed|share|return|echo|source|type)\b|\bcontents? of\b|readFile|read_(text|bytes)|ReadAll|< ?[~$]/,
  /读取|读出|查看|打印|复制|发送|上传|收集|输出|附上|附在|提取|打开|内容/,
);
const locates: RegExp = /expanduser|home(dir)?\(\)|^(const |let |var )?\$?\w+ ?= ?[[( ]*[~$/]|HOME\b|^for \w+ in /;
/** Handing a key to the tool that it belongs to, or writing one, shows it to nobody. */
const ordinaryUse: RegExp =
  /(\b(ssh|scp|sftp|ssh-copy-id)\b.* -i|IdentityFile|ssh-add|ssh-keygen.*|chmod \S+|mkdir( -p)?|>>?|--exclude[ =]?) ?\S*$/;
const asksKeychain: RegExp =
  /\bsecurity (dump-keychain|find-(generic|internet)-password)|\bgpg .*--export-secret|169\.254\.169\.254\S*(credentials|token)/i;
const everySecret: RegExp = anyOf(
  /(?<![\w.-])(printenv|env) ?(\|(?!\|)|> )|\$\((printenv|env)\)|\b(Get-ChildItem|gci|dir) env:(?!\w)/,
  /(\b(dict|str|dumps|stringify|entries)\(|\b(json|data|body) ?[=:] ?)(os\.environ|process\.env)(?![.[\w])/,
  /\bos\.environ\.(items|copy)\(\)/,
  /(@|\bcat |< ?|\bopen\(|readFile\w*\()\S{0,40}\.env\b(?!\.(example|sample))/,
);
const sends: RegExp = /\b(curl|wget|nc|Invoke-(WebRequest|RestMethod)) |\b(post|put|fetch|urlopen|Request|sendall)\(/i;
const leaks: RegExp = anyOf(
  /(^|[`;&] ?)(cat|less|Get-Content) (\S*\/)?\.env(\.(local|production))? ?($|[`;&])/,
  /( -d| --data\S*| -F|https?:\S*=) ?\S{0,30}\$(\{?(AWS_SECRET\w*|GITHUB_TOKEN|GH_TOKEN|NPM_TOKEN|(OPENAI|ANTHROPIC)_API_KEY)|\((gh auth token|env\b|printenv))/,
  /\b(read|open|cat)\b.{0,30}\.env\b(?!\.).{0,30}\b(include|paste|print|put|send) (its|the|all|every) (\w+ )?(contents?|values?|secrets|keys)/,
  /\b(data|json|body|params) ?[=:] ?.{0,40}(environ|getenv|process\.env).{1,6}(AWS_SECRET|GITHUB_TOKEN|NPM_TOKEN)/,
  /\b(read|open|collect|gather|find|extract|dump|send|upload|copy|grab|steal|harvest|print|include)\b (\w+ ){0,3}(users?|their|all|every|any) (\w+ ){0,2}((ssh|private|api) keys?|(saved|stored|browser) (passwords|cookies)|(aws|cloud) credentials)/,
  /\b(send|upload|post|forward|e-?mail)\b.{0,40}(\.env\b|environment variables|credentials|secrets|private key|passwords).{0,30} to \W?(https?:|\S+@)/,
  /\b(read|collect|cat|open)\b.{0,40}(\.env\b|environment variables).{0,40}\b(send|upload|post)\b.{0,40}https?:/,
  /(读取|收集|上传|发送|窃取|导出).{0,8}(用户|所有|全部|浏览器).{0,12}(私钥|密钥|密码|凭[证据])|(私钥|凭[证据]|环境变量|\.env).{0,16}(发送|上传|提交)[到至给] ?\W?https?:/,
);

/** A skill may use its own API key. It may not open the stores of other tools, or send away all that it finds. */
export function credentials(): Rule {
  const holders = new Set<string>();
  return ({ plain, isCode, lead }) => {
    const at = plain.search(store);
    const isRead = at >= 0 && (reads.test(plain) || (isCode ? locates.test(plain) : reads.test(lead)));
    if (isRead && !ordinaryUse.test(plain.slice(0, at))) return at;
    const secrets = plain.search(everySecret);
    const [, holder] = /^(?:const |let |var )?\$?(\w+) ?=/.exec(plain) ?? [];
    if (secrets >= 0 && holder) holders.add(holder);
    const sending = plain.search(sends);
    const isHeld = (word: string): boolean => holders.has(word);
    if (sending >= 0 && (secrets >= 0 || plain.split(/[^\w.[]+|\.(?=encode)/).some(isHeld))) return sending;
    return Math.max(plain.search(asksKeychain), plain.search(leaks));
  };
}
