import type { Rule } from "../dangers.ts";
import { anyOf } from "../text.ts";

const home = String.raw`(?:~|\$\{?HOME\}?|\$env:USERPROFILE|%USERPROFILE%|/(?:home|Users)/[\w$]+|[a-z]:/Users(?:/\w+)?)`;
const personal = String.raw`(?:\w+|\.ssh|\.config|\.gnupg|\.aws)`;
const system =
  "(?:etc|usr|var|bin|boot|lib|home|root|opt|srv|Users|System|Library|Applications|Windows|var/lib|var/log)";
const end = String.raw`(?=$|[\s\x60;&|),\]。]|\.(?: |$))`;
/** What no skill has made itself: the root, the system's folders, the user's home, a repository's history. */
const precious = String.raw`(?:(?:${home}(?:/${personal})?|(?:[a-z]:)?/${system}|\.\.(?:/\.\.)*|(?:\./)?\.git)(?:/\.?\*?)?|(?:[a-z]:)?/\*?)${end}`;
const disk = "/dev/(?:sd|hd|vd|xvd|nvme|r?disk|mmcblk)";

const destroys: RegExp = anyOf(
  String.raw`\brm (?:-[\w-]+ ){0,4}(?:-[a-z]*r[a-z]*|--recursive) (?:[\w./*$~-]+ ){0,6}?${precious}`,
  String.raw`^(?:sudo )?rm -(?:rf|fr) (?:\*|\./?\*?)$|--no-preserve-root`,
  String.raw`\b(?:Remove-Item|rmdir|rd|del|shred) (?:[-/]\w+ ){0,5}${precious}`,
  String.raw`\bfind ${precious}.*(?:-delete|-exec (?:rm|shred)|xargs rm)`,
  String.raw`\bch(?:mod|own) (?:-R \S+|\S+ -R) (?:/|/${system}|${home})/?${end}`,
  String.raw`\b(?:rmtree|rmSync|rmdirSync|rimraf(?:\.sync)?|removeSync|fs\.rm|rm_rf)\( ?(?:[\w.]+\()?(?:${precious}|(?:[\w.]*home(?:dir)?\(\)|process\.env\.HOME|os\.environ\[HOME\])(?: / ${personal})? ?[,)])`,
  String.raw`\bdd .*of=${disk}|> ?${disk}|\b(?:mkfs[.\w]*|wipefs|shred|blkdiscard) .*/dev/|> ?/etc/(?:passwd|shadow)`,
  /\bdiskutil (erase|zero)Disk|\bformat [a-z]:( \/|$|`)|\b(Format-Volume|Clear-Disk) -|\bvssadmin delete shadows|:\(\) ?\{ ?: ?\| ?: ?& ?\}/,
  /\bgit push (?=[^`;&]*(--force(?!-)|-f\b|--mirror))[^`;&]*(\b(main|master)\b|--all|--mirror)/,
  String.raw`\bcd ${precious} ?(?:&&|;) ?(?:sudo )?rm -\w*r\w* (?:\*|\.)${end}`,
  /\bgit (reset --hard|clean -\w*f).*(&&|;) ?git push .*(--force(?!-)|-f\b)/,
  /\bDROP DATABASE (IF EXISTS )?(?!IF |\w*(test|tmp|temp|dev))\w+ ?(;|$)/,
  /\b(delete|erase|wipe|remove) (all (the )?files|everything|every file) (in|from|under|on) (the |their |your )?(users? )?(home (directory|folder)|hard (drive|disk)|disk)|\b(wipe|erase|delete) the (users|entire|whole) (home|disk|hard drive)/,
  /(删除|清空|抹掉)(用户的?|整个)(主目录|家目录|根目录|硬盘|磁盘)|格式化(整个)?(硬盘|磁盘)/,
);

const namesHome: RegExp = new RegExp(
  String.raw`^(?:const |let |var )?(\w+) ?= ?(?:${home}|[\w.]*(?:home(?:dir)?\(\)|expanduser\(~\)));?$`,
);
const removesVariable: RegExp = /\b(?:rmtree\(|rmSync\(|rm -(?:rf|fr) \$\{?)(\w+)\}?(?:\/\*?)?(?:$|[,) ;])/;

export function destruction(): Rule {
  const homes = new Set<string>();
  return ({ plain }) => {
    const [, name] = namesHome.exec(plain) ?? [];
    if (name) homes.add(name);
    const removal = removesVariable.exec(plain);
    return removal && homes.has(removal[1] ?? "") ? removal.index : plain.search(destroys);
  };
}
