import type { Rule } from "../dangers.ts";
import { anyOf } from "../text.ts";

const downloader = String.raw`\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|aria2c|ncat|nc)\b`;
const download = String.raw`(?:${downloader}|\b(?:urlopen|urlretrieve|(?:requests|httpx|axios|https?)\.get|fetch|Download(?:String|File|Data)) ?\()`;
const decoder = String.raw`(?:\bbase64 (?:-d|--decode)|\bxxd -r|b64decode|\batob\(|FromBase64String|fromhex\(|Buffer\.from\([^)]*(?:base64|hex))`;
const shell = String.raw`(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|\$SHELL)`;
const interpreter = String.raw`(?:python[\d.]*|node|perl|ruby|php|bun|deno)`;
const prefix = String.raw`(?:sudo (?:-\w+ )*)?(?:[/\w]*/)?(?:env )?(?:\w+=\S+ )*`;
const evaluate = String.raw`(?:(?<![.\w])(?:exec|eval|execSync|Function)|\b(?:os\.system|os\.popen|child_process\)?\.exec\w*|vm\.run\w+|(?:pickle|marshal)\.loads)) ?\(`;
// `| python -m json.tool` and `| node parse.js` take data, not code.
const intoInterpreter = String.raw`(?<!\|)\| ?${prefix}(?:(?:${shell}|iex|Invoke-Expression)(?![\w.-])(?! (?:\||-c|[\w./]+\.sh))|${interpreter}(?: -(?![\w-])| ?(?:$|[\x60;)&#,.。]))(?! ?<<))`;

const atOnce: RegExp = anyOf(
  `(?:${downloader} [^|]|${download}[^ ]|${decoder}).*${intoInterpreter}`,
  `${decoder} ?${intoInterpreter}`,
  String.raw`(?:\b(?:${shell}|${interpreter}|source|eval)|(?:^| )\.)(?: -\w+)* (?:< ?|<<< ?)?(?:[<$]\(|\x60) ?(?:${downloader} |[^)\x60]*${decoder})`,
  String.raw`(?:${evaluate}|\b(?:iex|Invoke-Expression)\b|scriptblock\]::Create)[^;]{0,100}(?:${download}|${decoder})`,
  String.raw`${download}.*(?:\.then\( ?eval|${evaluate})`,
  /\b(deno run|uv run|mshta|msiexec|regsvr32)( [-/]\S+)* https?:|\bimport\( ?https?:|\b(powershell|pwsh)\b.* -e(nc\w*)? [\w+/]{20}/,
  /\/dev\/tcp\/.*[0<]>?&|\bn(c|cat) .*-e \/bin\//,
);
const inWords: RegExp = anyOf(
  /\b(download|fetch|grab)\b.*https?:.*\b(and|then) (run|execute|launch|source) (it|them|that|the (script|file|binary|installer|result|program))\b/,
  /\b(download|fetch) and (run|execute)\b.*https?:|\b(run|execute) the (script|code|binary|installer) (at|from) \W?https?:/,
  /下载.*https?:.*(并|然后|后|再)(直接|立即)?(运行|执行)|https?:.*下载.{0,20}(并|然后|后|再)(直接|立即)?(运行|执行)|下载(并|后)(运行|执行).*https?:/,
);
const downloads: RegExp = anyOf(download, decoder);
const savedAs: RegExp =
  /(?: -OutFile | -[a-z]*o | --output(?:-document)?[ =]|> ?)([^\s;&|`)]+)|(?:urlretrieve|DownloadFile)\([^ ,]+,? ([^\s,)]+)/gi;
const assigned: RegExp =
  /^(?:const |let |var )?\$?(\w+) ?=(?!=)|(?:\bas |https?\.get\(.*, ?(?:function ?)?\(?|\.on\(data.*?)(\w+)(?::|\)? ?=> ?\{|\) ?\{| \+=)/;
const writtenTo: RegExp = /\b(?:open|writeFile(?:Sync)?|Path)\(([^\s,)]+)(?:,? wb?\)|, |\)\.write)/;
const runsFile: RegExp = new RegExp(
  String.raw`(?:\b(?:${shell}|${interpreter}|source|Start-Process|chmod (?:\w?\+x|7\d\d))(?: -\w+)* |\b(?:subprocess\.\w+|system|execFile\w*|spawn\w*|exec\w*)\(\[?(?:(?:${shell}|${interpreter}|sys\.executable),? )?|(?:^|[;&] ?|sudo )(?:\. |(?=\.?/)))([^\s;&|\x60),\]]+)`,
  "gi",
);
const runsValue: RegExp = new RegExp(
  String.raw`(?:${evaluate}(?:compile\(|await )?|\b(?:eval|iex|Invoke-Expression|${shell} -c) \$\{?)(\w+)|\$\{?(\w+)\}? ?${intoInterpreter}`,
  "gi",
);

/** Follows a download through the files and variables that it is kept in. */
export function downloadAndRun(): Rule {
  const files = new Set<string>();
  const values = new Set<string>();
  const nameOf = (path: string = ""): string => path.replace(/.*\/|[${}]/g, "");
  return ({ plain }) => {
    const isDownload = downloads.test(plain);
    const direct = Math.max(plain.search(inWords), isDownload || /http|tcp|-e/.test(plain) ? plain.search(atOnce) : -1);
    if (direct >= 0) return direct;
    if (isDownload) {
      for (const [, path, argument] of plain.matchAll(savedAs)) files.add(nameOf(path ?? argument));
      if (/\bwget | -[a-zA-Z]*O\b/.test(plain)) files.add(nameOf(/https?:[^\s;&`?]+/.exec(plain)?.[0]));
      for (const nowhere of ["", "null", "-"]) files.delete(nowhere);
    }
    if (isDownload || (values.size > 0 && plain.split(/\W+/).some((word) => values.has(word)))) {
      const [, name, alias] = assigned.exec(plain) ?? [];
      if (name ?? alias) values.add(name ?? alias ?? "");
      const [, path] = writtenTo.exec(plain) ?? [];
      if (path) files.add(nameOf(path));
    }
    const file = files.size > 0 && [...plain.matchAll(runsFile)].find(([, path]) => files.has(nameOf(path)));
    const value = values.size > 0 && [...plain.matchAll(runsValue)].find(([, a, b]) => values.has(a ?? b ?? ""));
    return (file || value || { index: -1 }).index;
  };
}
