import { existsSync, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import type { Bounds, Changes } from "../../../goal/types.ts";
import { ELISION } from "../../../languages/questions.ts";
import { encodeSource } from "../../../languages/source.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { holdsEdits, patched } from "../../../rewrite/parts/patch.ts";
import { UsageError } from "../../../run/errors.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import { blocksIn } from "../../models/answer.ts";
import { isLitterPath, withLineEndsOf } from "../working-copy.ts";
import { editableBy, isEditable } from "./bounds.ts";
import { mostFileBytes, trespassOf } from "./trespass.ts";
import { plainText, type Version } from "./version.ts";

const removal: RegExp = /^DELETE:? +`?([^\s`]+)`?[ \t]*$/gm;

/** The version that a model's answer describes. One bad block refuses it all. */
export function changesIn(
  answer: string,
  version: Version,
  bounds: Bounds,
  partlyShown: ProjectPath[] = [],
): { changes: Changes } | { fault: string } {
  const blocks = blocksIn(answer, { keepEmpty: true });
  if (!blocks) return { fault: "The answer was cut off. Send edits, not whole files." };
  const edits = new Map<ProjectPath, string | null>();
  const prose = answer.replace(/^[ \t]*(`{3,}|~{3,}).*\n[\s\S]*?^[ \t]*\1[ \t]*$/gm, "");
  for (const [, path = ""] of prose.matchAll(removal)) edits.set(posix.normalize(path), null);

  let last: ProjectPath | undefined;
  for (const { code, label } of blocks) {
    if (/\s(sh|bash|shell|console|text)$/.test(label) && !pathIn(label, version, bounds)) continue;
    const isEdit = holdsEdits(code);
    const file = pathIn(label, version, bounds) ?? (isEdit && last ? last : onlyEditable(version, bounds, edits));
    if (!file) return { fault: "A block has no path on the line before it." };
    last = file;
    const old = edits.get(file) ?? version.textOf(file) ?? "";
    if (!isEdit && partlyShown.includes(file))
      return { fault: `Only a part of ${file} was shown, so send edits to it.` };
    if (!isEdit && edits.get(file)) return { fault: `The answer holds ${file} twice.` };
    if (/^@@ .* @@/m.test(code) && !/\.(diff|patch|md)$/.test(file))
      return { fault: `${file} came as a diff. Send the whole file, or OLD and NEW edits.` };
    const made = isEdit ? patched(old.replaceAll("\r\n", "\n"), code) : { text: code && `${code}\n` };
    if ("fault" in made) return { fault: `${file}: ${made.fault}` };
    const gap = elisionIn(made.text, old);
    if (gap) return { fault: `${file} leaves code out, at \`${gap}\`. Send all of it, or edits.` };
    edits.set(file, withLineEndsOf(old, made.text));
  }
  if (edits.size === 0 && !/\bUNCHANGED\b/.test(answer)) return { fault: "The answer holds no fenced code." };

  const changes = { ...version.changes };
  for (const [file, text] of edits) {
    const fault = faultIn(file, text, version) ?? trespassOf(version.original, bounds, file, text === null);
    if (fault) return { fault: `The model ${fault}.` };
    if (text === (plainText(version.original, file) ?? null)) delete changes[file];
    else changes[file] = text;
  }
  const clash = Object.keys(changes).find(
    (file) =>
      changes[file] !== null &&
      lineage(file)
        .slice(1)
        .some((up) => typeof changes[up] === "string"),
  );
  return clash ? { fault: `The model wrote ${clash} under a file.` } : { changes };
}

/** Models dress a path in many ways: as a heading, in bold, in a sentence, or on the fence. */
function pathIn(label: string, { files }: Version, bounds: Bounds): ProjectPath | undefined {
  const spaced = [...files].find((file) => file.includes(" ") && label.includes(file));
  const words = label
    .split(/[\s`*"'=:,()]+/)
    .map((word) => word.replace(/\.$/, ""))
    .filter(Boolean)
    .map((word) => posix.normalize(word));
  const paths = words.filter((word) => files.has(word) || /\.[a-z]\w*$|\/./i.test(word));
  const isBare = words.length <= 2 && /^[A-Z]\w+file$/.test(words[0] ?? "");
  return spaced ?? paths.find((path) => isEditable(bounds, path)) ?? paths[0] ?? (isBare ? words[0] : undefined);
}

function onlyEditable({ files }: Version, bounds: Bounds, taken: Map<ProjectPath, unknown>): ProjectPath | undefined {
  const [file, other] = [...files].filter(editableBy(bounds));
  return other || taken.size > 0 ? undefined : file;
}

/** A new comment that stands in for code, or a new bare `...` in a file that has lost much. */
function elisionIn(text: string, old: string): string | undefined {
  const linesOf = (whole: string): string[] => whole.split("\n").map((line) => line.trim());
  const known = new Set(linesOf(old));
  return linesOf(text).find((line) => {
    if (known.has(line)) return false;
    if (/^(\.\.\.|…)$/.test(line)) return text.length < old.length * 0.8;
    const comment = /(?:^|\s)((?:#|\/[/*]|<!--).*)/.exec(line)?.[1];
    return comment !== undefined && ELISION.test(comment);
  });
}

function faultIn(file: ProjectPath, text: string | null, { original, files }: Version): string | undefined {
  if (/^\/|^\.\.?(\/|$)|\/$|\p{Cc}/u.test(file) || isLitterPath(file))
    return `named ${file}, which is no file of the project`;
  if (text === null && !files.has(file)) return `removed ${file}, which does not exist`;
  const isThere = (path: string): boolean => path !== "." && existsSync(join(original, path));
  const blocked = lineage(file)
    .slice(1)
    .find((up) => isThere(up) && !lstatSync(join(original, up)).isDirectory());
  if (blocked) return `wrote ${file}, though ${blocked} is no folder`;
  if (isThere(file) && plainText(original, file) === undefined) return `touched ${file}, which is no plain text file`;
  if (text === null) return undefined;
  try {
    if (!text.includes("\0") && encodeSource(file, text, new Uint8Array()).length <= mostFileBytes) return undefined;
    return `made ${file} binary, or over 1 MB`;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return `left ${file} unwritable (${error.message})`;
  }
}
