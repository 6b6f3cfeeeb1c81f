import { sha256 } from "../../run/files.ts";

export function snakeCase(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^\p{L}\p{Mn}\p{Mc}\d]+/gu, "_")
    .replace(/^[_\p{M}]+|_+$/gu, "")
    .toLowerCase();
}

/** A whole path as one file name, without the `unfit` characters. Where two paths could meet in it, a digest parts them. */
export function flatName(path: string, unfit: RegExp): string {
  const fit = path.replace(unfit, "_");
  const name = fit.replaceAll("/", "__");
  // A file's name holds 255 bytes, and a character takes up to four.
  const short = Buffer.byteLength(name) > 200 ? [...name].slice(-50).join("") : name;
  const isExact = fit === path && short === name && !/[^/_]__[^/_.]/.test(path);
  return isExact ? name : `${short}_${sha256(path).slice(0, 6)}`;
}

/** `wish`, or `wish_2` and so on if that is taken. */
export function claim(taken: Set<string>, wish: string): string {
  let name = wish;
  for (let count = 2; taken.has(name); count++) name = `${wish}_${count}`;
  taken.add(name);
  return name;
}
