import { join, posix } from "node:path";
import { listSnapshot } from "../../judge/copy.ts";
import { openResolver } from "../../languages/javascript/resolve/index.ts";
import { manifestIn } from "../../languages/javascript/testing/packages.ts";
import { specifiersIn } from "../../languages/javascript/testing/test-files.ts";
import { isJavaScript } from "../../languages/javascript/toolchain.ts";
import { isOtherSource } from "../../languages/other/files.ts";
import { importedPaths } from "../../languages/python/project/import-scan.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import type { Ruler } from "../types.ts";

const MEASURES: RegExp = /(^|[/_.-])(bench\w*|perf|measure|harness|timing|timer|workloads?|fixtures?)([/_.-]|$)/i;
const DATA: RegExp = /(^|[/_.-])(data(sets?)?|inputs?|cases|corpus|samples?|expected)([/_.-]|$)|\.(csv|tsv|jsonl)$/i;
/** The file that a command starts: its first word, or an interpreter's first argument. */
const STARTED: RegExp =
  /(?<=^|[;&|(]|\b(?:python[\d.]*|node|tsx|bun|(?:ba|z)?sh|ruby|perl|pytest)\s)\s*(?:(?:-[\w=-]+|\w+=\S*)\s+)*(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g;

/**
 * The benchmark's scripts, and the helpers and data that they name, but not the code under test.
 * `isEditable` says what the user's globs cover. Where that is unknown or takes in the script too, names decide.
 */
export function benchmarkFiles(
  workspace: Workspace,
  ruler: Ruler,
  isEditable?: (file: ProjectPath) => boolean,
): ProjectPath[] {
  const files = new Set(listSnapshot(workspace.original).files);
  const roots = workspace.python?.importRoots ?? ["."];
  const resolve = openResolver(workspace);
  const present = (paths: string[]): ProjectPath[] => paths.map(posix.normalize).filter((path) => files.has(path));
  const modules = (path: string): ProjectPath[] => present([`${path}.py`, `${path}/__init__.py`]);
  const named = (text: string, folder: ProjectPath): ProjectPath[] =>
    [...new Set(text.match(/[\p{L}\p{N}_./-]+|(?<=["'])[^"'\n]+(?=["'])/gu))]
      .flatMap((word) => [posix.join(".", word), posix.join(folder, word)])
      .flatMap((path) => {
        if (files.has(path) || !(DATA.test(path) || MEASURES.test(path))) return present([path]);
        return [...files].filter((file) => file.startsWith(posix.join(path, "/")));
      });
  const usedBy = (file: ProjectPath): ProjectPath[] => {
    if (!isSource(file) && !/(\.sh|Makefile|(^|\/)[^./]+)$/.test(file)) return [];
    const [text, folder] = [readIfPresent(join(workspace.original, file)), posix.dirname(file)];
    const imported = file.endsWith(".py")
      ? importedPaths(file, text, [...roots, folder]).flatMap(modules)
      : specifiersIn(text).flatMap((specifier) => {
          const found = resolve(file, specifier);
          return found?.kind === "project" ? found.path : [];
        });
    return [...imported, ...named(text, folder)];
  };

  const lines = ruler.parts.flatMap(({ command }) =>
    withScripts(command.replaceAll(`${workspace.root}/`, ""), workspace),
  );
  const scripts = lines.flatMap((line) => [
    ...[...line.matchAll(STARTED)].flatMap(([, ...spellings]) => {
      const word = spellings.join("");
      const asModule = roots.map((root) => posix.join(root, word.replaceAll(".", "/")));
      const started = line.includes(`-m ${word}`)
        ? asModule.flatMap((path) => [`${path}.py`, `${path}/__main__.py`])
        : [];
      return present([word, `${word}.js`, ...started]);
    }),
    ...present(/\b(npm|pnpm|yarn)\b/.test(line) ? ["package.json"] : []),
    ...present(/\bmake\b/.test(line) ? ["Makefile"] : []),
  ]);
  const isPrecise = isEditable !== undefined && !scripts.some(isEditable);
  const isUnderTest = (file: ProjectPath): boolean => {
    if (isEditable?.(file) === false) return false;
    if (isPrecise) return isSource(file) || !(DATA.test(file) || MEASURES.test(file));
    return isSource(file) && !MEASURES.test(file);
  };
  const locked = new Set([
    ...scripts,
    ...lines.flatMap((line) => named(line, ".")).filter((file) => !isUnderTest(file)),
  ]);
  for (const file of locked) for (const used of usedBy(file)) if (!isUnderTest(used)) locked.add(used);
  return [...locked].sort();
}

/** A command, and the scripts of package.json that it runs. */
function withScripts(command: string, { original }: Workspace): string[] {
  const scripts: Record<string, string> = manifestIn(original).scripts ?? {};
  const lines = new Set([command]);
  for (const line of lines) {
    const words = /\b(npm|pnpm|yarn)\b/.test(line) ? line.split(/[\s;&|]+/) : [];
    for (const [name, script] of Object.entries(scripts)) {
      if (words.includes(name) || words.includes(name.replace(/^(pre|post)/, ""))) lines.add(script);
    }
  }
  return [...lines];
}

function isSource(file: ProjectPath): boolean {
  return file.endsWith(".py") || isJavaScript(file) || isOtherSource(file);
}
