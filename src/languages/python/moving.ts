import { posix } from "node:path";
import { asWholeName, escapeRegExp, wordsIn } from "../../run/words.ts";
import { lineage } from "../../run/workspace/paths.ts";
import { BRIDGE, type Files, type MovingRules, type NewVersion } from "../moving.ts";
import type { ProjectPath } from "../types.ts";
import { importedPaths, importStatements } from "./project/import-scan.ts";

const MANIFESTS: string[] = ["pyproject.toml", "setup.cfg", "setup.py"];
const DEFINED: RegExp = /^(?:(?:async +)?def +|class +)(\p{ID_Continue}+)|^(\p{ID_Continue}+) *(?::[^=\n]+)?=(?!=)/gmu;

export const pythonMoving: MovingRules = {
  rebased(text, { from, to }, all, project) {
    return text.replace(
      /^([ \t]*from[ \t]+)(\.+)([\p{ID_Continue}.]*)(?=[ \t]+import\b)/gmu,
      (_, start, dots, module) => {
        const old = posix.join(from, "../".repeat(dots.length), module.replaceAll(".", "/"), ".");
        const target = pathOf(all.find((each) => pathOf(each.from) === old)?.to ?? old);
        const name = dottedName(target, project);
        if (name.split(".")[0] !== dottedName(pathOf(to), project).split(".")[0]) return start + name;
        const way = posix.relative(posix.dirname(to), target).split("/");
        const down = way.filter((part) => part !== "..");
        return start + ".".repeat(way.length - down.length + 1) + down.join(".");
      },
    );
  },
  forwarder(text, { from, to }, project) {
    if (pathOf(from) === pathOf(to)) return null;
    const name = dottedName(pathOf(to), project);
    const elsewhere = wordsIn(project.sources.flatMap((file) => (file === to ? [] : project.text(file))).join("\n"));
    // Naming them keeps the private names that other files use public.
    const used = defined(text).filter((each) => elsewhere.has(each));
    const naming =
      used.length > 0
        ? `if False:\n    from ${name} import ${used.join(", ")}\n`
        : `if False:\n    from ${name} import *\n`;
    return `import importlib, sys\n${naming}sys.modules[__name__] = importlib.import_module("${name}")\n`;
  },
  isMissed: ({ from, to }, project) =>
    pathOf(from) !== pathOf(to) && (usersOf(from, project).length > 0 || isSpelt(from, project, "")),
  isPublished(file, project, name = "") {
    if (/(^|\/)_(?!_\w+__\.py$)/.test(file) || name.startsWith("_")) return false;
    const manifests = manifestsAbove(file, project);
    const isBuilt = /^\[build-system\]|^\[metadata\]|\bsetup\(/m.test(manifests);
    return isBuilt && !/Private ::|^package(-mode)? *= *false/m.test(manifests);
  },
  defined,
  offers: (text, name) =>
    defined(text).includes(name) ||
    /^def __getattr__|import[ \t]*\*/m.test(text) ||
    asWholeName(`as +${name}`).test(text) ||
    importStatements(text).some(({ names }) => names.includes(name)),
  isTakenFrom(file, name, project) {
    const stem = posix.basename(pathOf(file));
    const takes = (text: string): boolean => {
      const aliases = [
        stem,
        ...[...text.matchAll(asWholeName(`${escapeRegExp(stem)} as (\\p{ID_Continue}+)`, "g"))].map(
          ([, alias]) => alias ?? "",
        ),
      ];
      const fromIt = importStatements(text).filter(
        ({ module }) => module.split(".").at(-1) === stem || (module === "" && file.endsWith("__init__.py")),
      );
      return (
        fromIt.some(({ names }) => names.includes(name)) ||
        (fromIt.length > 0 && /import[ \t]*\*/.test(text)) ||
        asWholeName(`(${aliases.map(escapeRegExp).join("|")})(\\.|, *["'])${name}`).test(text)
      );
    };
    return usersOf(file, project).some((user) => takes(project.text(user))) || isSpelt(file, project, `[.:]${name}`);
  },
  // Looked up late, so that it imports nothing, and hides no name that the module's own code has lost.
  bridge(_file, _text, homes, project) {
    const table = JSON.stringify(
      Object.fromEntries(homes.map(([name, home]) => [name, dottedName(pathOf(home), project)])),
    );
    return [
      "\n\ndef __getattr__(name):",
      `    ${BRIDGE} = ${table}.get(name)`,
      `    if ${BRIDGE} is None:`,
      '        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")',
      `    return getattr(__import__(${BRIDGE}, fromlist=[name]), name)\n`,
    ].join("\n");
  },
};

export function pathOf(file: ProjectPath): string {
  return file.replace(/(\/__init__)?\.py$/, "");
}

export function isEntryPoint(file: ProjectPath, project: Files): boolean {
  const name = escapeRegExp(dottedName(pathOf(file), project));
  return new RegExp(`=\\s*["']?${name}:\\p{ID_Continue}`, "u").test(manifestsAbove(file, project));
}

function defined(text: string): string[] {
  const names = [...text.matchAll(DEFINED)].map(([, declared, assigned]) => declared ?? assigned ?? "");
  return [...new Set(names)].filter((name) => !name.startsWith("__"));
}

/** From the outermost package. Folders without an `__init__.py` count from `src`, or from the project's top. */
function dottedName(path: string, project: Files): string {
  const top = lineage(path).findLast((folder) => folder !== "." && project.has(`${folder}/__init__.py`));
  const root = top ? posix.dirname(top) : (/^(.*\/)?src(?=\/)/.exec(path)?.[0] ?? ".");
  return posix.relative(root, path).replaceAll("/", ".");
}

function usersOf(file: ProjectPath, project: NewVersion): ProjectPath[] {
  return project.sources.filter(
    (user) => user !== file && user.endsWith(".py") && importedPaths(user, project.text(user)).includes(pathOf(file)),
  );
}

/** In a string or an entry point, as `import_module("shop.rates")` or `shop.cli:main` have it. */
function isSpelt(file: ProjectPath, project: NewVersion, member: string): boolean {
  const name = escapeRegExp(dottedName(pathOf(file), project));
  const inManifest = new RegExp(`[\\s"'=]${name}${member ? `${member}(?!\\w)` : ":\\S"}`);
  const inCode = new RegExp(
    member || name.includes(".") ? `["']${name}${member}["'.:]` : `(import_module|__import__)\\(["']${name}["']`,
  );
  return (
    inManifest.test(manifestsAbove(file, project)) || project.sources.some((user) => inCode.test(project.text(user)))
  );
}

function manifestsAbove(file: ProjectPath, project: Files): string {
  return lineage(posix.dirname(file))
    .flatMap((folder) => MANIFESTS.map((name) => project.text(posix.join(folder, name))))
    .join("\n");
}
