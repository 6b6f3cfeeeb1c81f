import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { isWithin } from "../../run/workspace/paths.ts";
import { unpack } from "./archives.ts";
import type { Hit } from "./text.ts";

/** A file's text, or what is wrong with the file. */
export interface Entry {
  /** From the scanned folder. An archive counts as a folder. */
  file: string;
  /** The real path of the file, and of the folder of the skill that holds it. */
  path: string;
  skill: string;
  text?: string;
  hit?: Hit;
}

type Place = Pick<Entry, "file" | "path" | "skill">;
type Allowance = { bytes: number; files: number };

const limits: Allowance = { bytes: 64 * 2 ** 20, files: 10_000 };
const deepestArchive: number = 2;
const mediaName: RegExp =
  /\.(png|jpe?g|gif|webp|avif|heic|bmp|ico|icns|tiff?|[ot]tf|ttc|woff2?|pdf|mp[34]|m4a|mov|wav|ogg|webm)$/i;
/** In hexadecimal. */
const mediaStart: RegExp =
  /^(89504e47|ffd8ff|47494638|52494646|.{8}66747970|424d|00000100|69636e73|49492a00|4d4d002a|00010000|4f54544f|74727565|74746366|774f46|25504446|494433|fff[23b]|4f676753|1a45dfa3)/;
const desktopLitter: RegExp = /(^|\/)(\.DS_Store|\._[^/]*|printerSettings\d+\.bin)$/;
const litterStart: RegExp = /^(0000000142756431|00051607|(..00){4})/;

export function* entriesOf(path: string): Generator<Entry> {
  if (!existsSync(path)) throw new UsageError(`There is nothing to scan at ${path}. Give a skill's folder.`);
  const isFolder = statSync(path).isDirectory();
  const root = realpathSync(isFolder ? path : dirname(path));
  const only = isFolder || basename(path) === "SKILL.md" ? undefined : basename(path);
  const left = { ...limits };

  function* walk(folder: string, outerSkill?: string): Generator<Entry> {
    const ownSkill = outerSkill ?? (existsSync(join(folder, "SKILL.md")) ? folder : undefined);
    if (ownSkill !== outerSkill) Object.assign(left, limits);
    for (const child of readdirSync(folder, { withFileTypes: true })) {
      if (only ? child.name !== only : child.name === ".git" && existsSync(join(folder, ".git/HEAD"))) continue;
      const path = join(folder, child.name);
      const place = { file: relative(root, path).split(sep).join("/"), path, skill: ownSkill ?? root };
      if (child.isFile()) left.bytes -= statSync(path).size;
      if (--left.files < 0 || left.bytes < 0) {
        const most = `${limits.files} files or ${limits.bytes / 2 ** 20} MB`;
        return yield refused(place, "too-large", `A skill of more than ${most} is not scanned.`);
      }
      if (child.isDirectory()) yield* walk(path, ownSkill);
      else if (child.isSymbolicLink()) yield* symbolicLink(place);
      else if (child.isFile()) yield* contents(place, readFileSync(path), left, 0);
      else yield refused(place, "opaque-binary", "A device, pipe or socket, not a file.");
    }
  }
  yield* walk(root);
}

function* symbolicLink(place: Place): Generator<Entry> {
  const written = readlinkSync(place.path);
  const target = existsSync(place.path) ? realpathSync.native(place.path) : resolve(dirname(place.path), written);
  // A repository's own files are not scanned, so they count as outside.
  if (!isWithin(place.skill, target) || relative(place.skill, target).split(sep).includes(".git"))
    yield refused(place, "leaves-folder", `A symbolic link leads out of the skill, to ${written}`);
}

function* contents(place: Place, bytes: Buffer, left: Allowance, depth: number): Generator<Entry> {
  const start = bytes.toString("hex", 0, 12);
  if (mediaName.test(place.file) && mediaStart.test(start)) return yield place;
  if (desktopLitter.test(place.file) && litterStart.test(start)) return yield place;
  const text = textOf(bytes, start);
  if (text !== undefined) return yield { ...place, text: text.replace(/\r\n/g, "\n") };
  const members = depth < deepestArchive ? unpack(bytes, left) : undefined;
  if (!members) return yield refused(place, "opaque-binary", `${bytes.length} bytes that cannot be read as text.`);
  for (const { name, data } of members) {
    const member = { ...place, file: `${place.file}/${name}`, path: join(place.path, name) };
    if (!data || /^[/\\]|(^|[/\\])\.\.[/\\]/.test(name))
      yield refused(member, "leaves-folder", "The archive holds a link, or a path that leads out of it.");
    else yield* contents(member, data, left, depth + 1);
  }
}

function textOf(bytes: Buffer, start: string): string | undefined {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[start.slice(0, 4)] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  if (text.includes("\0")) return undefined;
  // Text in an older encoding has bytes that are not UTF-8, but no control characters.
  return (encoding === "utf-8" && isUtf8(bytes)) || !/[^\P{Cc}\s]/u.test(text) ? text : undefined;
}

function refused(place: Place, kind: string, message: string): Entry {
  return { ...place, hit: { kind, line: 1, blocks: true, message } };
}
