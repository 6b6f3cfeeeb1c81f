import { posix } from "node:path";
import { lineage } from "../../run/workspace/paths.ts";
import type { Layout } from "../layout.ts";
import type { Files, NewVersion } from "../moving.ts";
import type { ProjectPath } from "../types.ts";
import { isEntryPoint, pathOf, pythonMoving } from "./moving.ts";
import { declaredEncoding } from "./project/encoding.ts";
import { importedPaths, importStatements } from "./project/import-scan.ts";
import { logicalLines } from "./project/logical-lines.ts";
import { isTestCode, isTestFile } from "./project/related-tests.ts";

export const pythonLayout: Layout = {
  isSource: (file) => file.endsWith(".py"),
  isTestCode,
  isProductCode: (_folder, path) => !isTestCode(path) && !/(^|\/)tests?\//.test(path),
  isTooling: (path) => /^(setup|noxfile)\.py$|\.(egg|dist)-info\//.test(path),
  isInert: (file) =>
    /\.pyi$|(^|\/)(PKG-INFO|MANIFEST|py\.typed|pyproject\.toml|setup\.cfg|tox\.ini|requirements)[^/]*$/.test(file),
  affectsOld,
  mayBeLinked: (file) => !file.endsWith("__init__.py"),
  logicalLines,
  declaredEncoding,
  modules: {
    pathOf,
    moving: pythonMoving,
    importedBy(sources) {
      const imported = new Set(Object.entries(sources).flatMap(([file, text]) => importedPaths(file, text)));
      return (file) => imported.has(pathOf(file));
    },
    isPublic: (path) => !/(^|\/)_(?!_\w+__\.py$)/.test(path),
    isOffered,
    hidesImport,
    starNames: (text) =>
      pythonMoving
        .defined(text)
        .filter(
          (name) => !name.startsWith("_") && (!/^__all__/m.test(text) || new RegExp(`["']${name}["']`).test(text)),
        ),
    starPaths(file, text) {
      const stars = text.match(/^[ \t]*from[ \t]+\S+[ \t]+import[ \t]*\*/gm) ?? [];
      return importedPaths(file, stars.join("\n"));
    },
    mayBeLoadedByName(file, { sources, text }) {
      const top = lineage(posix.dirname(file)).findLast((folder) => sources.includes(`${folder}/__init__.py`));
      const loads = /\b(import_module|__import__|iter_modules|walk_packages)\((?!\s*["'][\w.]+["']\s*[,)])/;
      return sources.some((each) => (!top || each.startsWith(`${top}/`)) && loads.test(text(each)));
    },
    removed: 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n',
    livesOn(file, present) {
      const path = pathOf(file);
      return present.some(
        (other) => /\.(py|so|pyd)$/.test(other) && (other.startsWith(`${path}/`) || other.startsWith(`${path}.`)),
      );
    },
  },
};

/** `ab_test.py` and `test_utils.py` are modules like any other if they define things, and no test among them. */
function isOffered(file: ProjectPath, project: Files): boolean {
  if (!project.has(file)) return false;
  if (isEntryPoint(file, project)) return true;
  if (!isTestFile(file) || /(^|\/)(tests?|\.[^/]+)\/|^docs?\//.test(file)) return false;
  const text = project.text(file);
  const holdsTests = /^\s*(async +)?def (test|load_tests)|^class \w+\(.*Test|^assert\b/m.test(text);
  const isScript = !project.has(posix.join(posix.dirname(file), "__init__.py")) && /^\s*assert\b/m.test(text);
  return /^(async +def|def|class) /m.test(text) && !holdsTests && !isScript;
}

/** Outside a package, a new random.py is what `import random` finds. */
function hidesImport(file: ProjectPath, { sources, has, text }: NewVersion): boolean {
  const { dir, base: name } = posix.parse(pathOf(file));
  if (
    has(posix.join(dir, "__init__.py")) ||
    sources.some((each) => `/${each}`.includes(`/${name}/`) || posix.basename(each) === `${name}.py`)
  )
    return false;
  const isRoot = dir === "" || dir === "src";
  return sources.some(
    (each) =>
      each.endsWith(".py") &&
      (isRoot || posix.dirname(each) === dir) &&
      text(each).includes(name) &&
      importStatements(text(each)).some(({ level, module }) => level === 0 && module.split(".")[0] === name),
  );
}

/** A new `__init__.py` above old modules runs whenever they are imported, and `x/__init__.py` takes the place of `x.py`. */
function affectsOld(file: ProjectPath, text: string, old: ProjectPath[]): boolean {
  const folder = file.slice(0, -"__init__.py".length);
  const isAbove = file.endsWith("__init__.py") && old.some((each) => each.startsWith(folder));
  const shadows = file.endsWith("/__init__.py") && old.includes(`${folder.slice(0, -1)}.py`);
  return shadows || (isAbove && text.trim() !== "");
}
