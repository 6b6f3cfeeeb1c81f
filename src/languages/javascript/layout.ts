import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { readIfPresent } from "../../run/files.ts";
import type { Layout } from "../layout.ts";
import { physicalLines, saysItIsGenerated } from "../plain-text.ts";
import type { ProjectPath, Sources } from "../types.ts";
import { parseManifest } from "./manifest.ts";
import { javascriptMoving, pathOf } from "./moving.ts";
import { isOffered } from "./offered.ts";
import { isJavaScriptTest, specifiersIn } from "./testing/test-files.ts";
import { isJavaScript } from "./toolchain.ts";

const besideTests: RegExp = /(^|\/)(e2e|cypress|__\w+__)\/|\.(cy|stories|bench|test-d|behaviour)\.\w+$/;
const notByHand: RegExp =
  /(^|\/)(\.[^/]+|dist|vendor|bower_components|generated)\/|[.-](min|bundle|umd|generated|gen)\.\w+$/;
const toolConfig: RegExp = /(^|\/)(\.[^/]+|[^/]+\.(config|conf|setup)(\.\w+)?\.\w+|(grunt|gulp|jake)file(\.\w+)+)$/i;
/** The fields of package.json that say what an import loads, and how. */
export const loadingFields: string[] = [
  "name",
  "type",
  "main",
  "module",
  "browser",
  "exports",
  "imports",
  "bin",
  "workspaces",
];

export const javascriptLayout: Layout = {
  isSource: isJavaScript,
  isFoundAnywhere: (file) => /\.(test|spec)\.\w+$|(^|\/)(__tests__|test)\//.test(file),
  isTestCode: isJavaScriptTest,
  isProductCode: (folder, path) =>
    !isJavaScriptTest(path) &&
    ![besideTests, notByHand].some((pattern) => pattern.test(path)) &&
    !isToolConfig(folder, path) &&
    !isBuilt(folder, path),
  isTooling: (path, isAtTop) =>
    isAtTop && (path.includes("/") ? /^(e2e|cypress)\//.test(path) : isJavaScript(path) && toolConfig.test(path)),
  isInert(file, versions) {
    if (posix.basename(file) === "package.json") return new Set(versions().map(howItLoads)).size === 1;
    return /\.d\.[cm]?ts$|\.[cm]?js\.map$|(^|\/)(package-lock\.json|pnpm-lock\.yaml|\.(npm|eslint|prettier)[^/]*)$/.test(
      file,
    );
  },
  affectsOld: (file, _text, old) => hasNamesake(file, old),
  logicalLines: physicalLines,
  modules: {
    pathOf,
    moving: javascriptMoving,
    importedBy,
    starNames: javascriptMoving.defined,
    starPaths: (file, text) =>
      [...text.matchAll(/\bexport\s*\*\s*from\s*["'](\.[^"']*)/g)].map(([, way = ""]) =>
        pathOf(posix.join(posix.dirname(file), way)),
      ),
    isPublic: () => true,
    isOffered,
    removed: 'throw new Error("Cannot find this module: it was removed.");\n',
    livesOn: hasNamesake,
  },
};

/** Tools look beside package.json. Deeper down, `db.config.js` is a module like any other. */
function isToolConfig(folder: string, path: string): boolean {
  return toolConfig.test(path) && existsSync(join(folder, path, "../package.json"));
}

function isBuilt(folder: string, path: string): boolean {
  const above = /^(.*?\/)??(?:build|out|coverage)\//.exec(path);
  if (above && (!above[1] || existsSync(join(folder, above[1], "package.json")))) return true;
  const sources = /\.[cm]?js$/.test(path) ? ["ts", "tsx"].map((ending) => path.replace(/js$/, ending)) : [];
  if (sources.some((source) => existsSync(join(folder, source)))) return true;
  const text = readIfPresent(join(folder, path));
  const isMinified = text.length > 500 * text.trimEnd().split(/\r\n?|\n/).length;
  return isMinified || saysItIsGenerated(text) || /^\/\/# sourceMappingURL=/m.test(text);
}

function howItLoads(text: string): string {
  const manifest = parseManifest(text);
  return manifest ? JSON.stringify(loadingFields.map((name) => manifest[name])) : text;
}

/** An alias can stand for all but the last part of a specifier. Finding too much only checks a file too many. */
function importedBy(sources: Sources): (file: ProjectPath) => boolean {
  const [paths, names] = [new Set<string>(), new Set<string>()];
  for (const [user, text] of Object.entries(sources))
    for (const specifier of specifiersIn(text)) {
      if (specifier.startsWith(".")) paths.add(pathOf(posix.join("/top", posix.dirname(user), specifier, ".")));
      else names.add(lastName(specifier.replace("#", "/")));
    }
  return (file) => paths.has(pathOf(`/top/${file}`)) || names.has(lastName(file));
}

function lastName(path: string): string {
  return posix.basename(pathOf(path));
}

/** `./a` may load a.js, a.ts, a.json or a/index.js. */
function hasNamesake(file: ProjectPath, others: ProjectPath[]): boolean {
  return others.some((other) => other !== pathOf(other) && pathOf(other) === pathOf(file));
}
