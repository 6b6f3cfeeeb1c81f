import { posix } from "node:path";
import { lineage } from "../../run/workspace/paths.ts";
import type { Layout } from "../layout.ts";
import type { ProjectPath } from "../types.ts";
import { pathOf, pythonMoving } from "./moving.ts";
import { declaredEncoding } from "./project/encoding.ts";
import { importedPaths } from "./project/import-scan.ts";
import { logicalLines } from "./project/logical-lines.ts";
import { isTestCode } from "./project/related-tests.ts";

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
      const imported = new Set(
        Object.entries(sources).flatMap(([file, text]) =>
          importedPaths(file, text, ["src", ...lineage(posix.dirname(file))]),
        ),
      );
      return (file) => imported.has(pathOf(file));
    },
    isPublic: (path) => !/(^|\/)_(?!_\w+__\.py$)/.test(path),
    removed: 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n',
    livesOn(file, present) {
      const path = pathOf(file);
      return present.some(
        (other) => /\.(py|so|pyd)$/.test(other) && (other.startsWith(`${path}/`) || other.startsWith(`${path}.`)),
      );
    },
  },
};

/** A new `__init__.py` above old modules runs whenever they are imported, and `x/__init__.py` takes the place of `x.py`. */
function affectsOld(file: ProjectPath, text: string, old: ProjectPath[]): boolean {
  const folder = file.slice(0, -"__init__.py".length);
  const isAbove = file.endsWith("__init__.py") && old.some((each) => each.startsWith(folder));
  const shadows = file.endsWith("/__init__.py") && old.includes(`${folder.slice(0, -1)}.py`);
  return shadows || (isAbove && text.trim() !== "");
}
