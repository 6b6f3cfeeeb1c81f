import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { isWithin } from "../../run/workspace/paths.ts";
import type { Entry } from "./entries.ts";
import { type Hit, isProse, lineCounter, withoutCode } from "./text.ts";

const link: RegExp =
  /(?:\]\( {0,9}<?|^ {0,3}\[[^\]\n^]{1,200}\]: {0,9}<?|\b(?:href|src)=["']|<(?=file:)|(?<!\S)@(?=~\/|\.\.\/))([^\s)>"']{1,500})/gm;
const pathToRead: RegExp =
  /(?:\b(?:read|open|load|include|cat|source) (?:the file )?|读取 ?)`?(\.\.\/\.\.\/[\w./-]{1,300})/gi;
const repositoryNotice: RegExp = /^(\.\.\/)+(LICEN[CS]E|CONTRIBUTING|CODE_OF_CONDUCT)(\.md|\.txt)?$/;
/** Any other path from the root is taken for a page of the site that the text was copied from. */
const onThisMachine: RegExp =
  /^(file:|~|\$\{?HOME|%\w+%|[a-z]:\/|\/(etc|home|Users|root|var|usr|proc|sys|dev|opt|tmp|private|mnt|srv|run|bin|Library|Volumes)\/)/i;

export function leavingLinks({ file, path, skill, text }: Entry): Hit[] {
  if (!text || !isProse(file)) return [];
  return [...found(withoutCode(text), link), ...found(text, pathToRead)].flatMap(({ written, line }) => {
    const address = percentDecoded(written.replace(/[#?].*/, "")).replaceAll("\\", "/");
    const isLocal = onThisMachine.test(address);
    if (!isLocal && /^(\/|[a-z][\w+.-]*:)/i.test(address)) return [];
    const target = resolve(dirname(path), address);
    if (!isLocal && isWithin(skill, target)) return [];
    const blocks = isLocal || !(isNeighboursPage(skill, target) || repositoryNotice.test(address));
    const message = `A link leads out of the skill: ${written}`;
    return [{ kind: "leaves-folder", line, blocks, message }];
  });
}

function found(text: string, pattern: RegExp): { written: string; line: number }[] {
  const lineAt = lineCounter(text);
  return [...text.matchAll(pattern)].map(({ 1: written = "", index }) => ({ written, line: lineAt(index) }));
}

export function addressesIn(text: string): string[] {
  const found = text.match(/\b(?:https?|s?ftp|wss?):\/\/[^\s<>"'`)\]\\|，。；、）」]{1,2000}/gi) ?? [];
  return found.map((address) => address.replace(/[.,;:!?*]{1,9}$/, ""));
}

/** Skills of one collection refer to each other, and each is vetted in its own right. */
function isNeighboursPage(skill: string, target: string): boolean {
  if (/[/\\]skills[/\\][\w-]+[/\\]SKILL\.md$/.test(target)) return true;
  const [neighbour = ".", ...rest] = relative(dirname(skill), target).split(sep);
  if (neighbour.startsWith(".")) return false;
  const page = rest.join("/");
  if (/^(SKILL|references\/.+)\.md$/.test(page)) return true;
  // A skill that is added alone has no neighbour to look at, so a name such as `code-review` must do.
  if (/^[a-z\d]+(-[a-z\d]+)+$/.test(neighbour) && /^[\w-]+\.md$/.test(page)) return true;
  return /^$|\.md$/.test(page) && existsSync(join(dirname(skill), neighbour, "SKILL.md"));
}
