import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { isPackage } from "./find-root.ts";
import { lineage } from "./paths.ts";
import { childrenOf, isAllowed, walk } from "./walk.ts";

const maxPackageEntries: number = 5_000;

/**
 * What loose files need from a folder too large or too private to copy: their packages, the modules that they import,
 * the data files that they name, and the tests named after them.
 */
export function neighbours(root: string, files: ProjectPath[]): ProjectPath[] {
  const found = new Set(files);
  const listings = new Map<ProjectPath, string[]>();
  const walked = new Set<ProjectPath>();

  const namesIn = (folder: ProjectPath): string[] => {
    if (!listings.has(folder))
      listings.set(
        folder,
        childrenOf(join(root, folder)).map(({ name }) => name),
      );
    return listings.get(folder) ?? [];
  };
  const addFile = (path: ProjectPath): void => {
    if (!found.has(path) && isAllowed(root, path) && statSync(join(root, path)).isFile()) found.add(path);
  };
  const addFolder = (folder: ProjectPath): void => {
    if (walked.has(folder) || !isAllowed(root, folder)) return;
    walked.add(folder);
    const entries = walk(root, { under: folder, maxEntries: maxPackageEntries }) ?? [];
    if (entries.some(({ path }) => path.endsWith(".py"))) for (const { path } of entries) found.add(path);
  };

  for (const file of files) {
    const stem = posix.basename(file, ".py");
    for (const folder of lineage(posix.dirname(file)).flatMap((each) => [each, `${each}/tests`, `${each}/test`])) {
      for (const name of [`test_${stem}.py`, `${stem}_test.py`]) addFile(posix.join(folder, name));
    }
  }
  for (const file of found) {
    if (/\.([cm]?[jt]s|[jt]sx)$/.test(file)) for (const path of scriptNeeds(root, file)) addFile(path);
    if (!file.endsWith(".py")) continue;
    const text = readFileSync(join(root, file), "utf8");
    const folders = lineage(posix.dirname(file));
    const imported = new Set(
      text.match(/^\W*(from|import)\s.*/gm)?.flatMap((line) => line.split(/[^\p{ID_Continue}]+/u)),
    );
    const outermost = folders.findLast((folder) => folder !== "." && isPackage(join(root, folder)));
    if (outermost) addFolder(outermost);
    if (/test/.test(posix.basename(file))) addFile(posix.join(file, "../conftest.py"));
    for (const folder of folders) {
      for (const name of namesIn(folder).filter((each) => imported.has(each.split(".")[0] || "."))) {
        if (/\.(py|so)$/.test(name)) addFile(posix.join(folder, name));
        else if (imported.has(name)) addFolder(posix.join(folder, name));
      }
    }
    for (const [, name = ""] of text.matchAll(/["']((?:[\p{ID_Continue}-]+\/)*[\p{ID_Continue}-]+\.\w+)["']/gu)) {
      addFile(posix.join(file, "..", name));
    }
  }
  return [...found];
}

/** What the relative paths in a JavaScript file may mean, and the files that say how to load it. */
function scriptNeeds(root: string, file: ProjectPath): ProjectPath[] {
  const endings = ["", ".js", ".cjs", ".mjs", ".jsx", ".ts", ".cts", ".mts", ".tsx", ".d.ts", ".json"];
  const named = [...readFileSync(join(root, file), "utf8").matchAll(/["'](\.\.?(?:\/[^"'\n]*)?)["']/g)];
  const stems = named.map(([, path = ""]) => posix.join(file, "..", path.replace(/\.[cm]?jsx?$/, "")));
  return [
    ...stems.flatMap((stem) => endings.flatMap((ending) => [stem + ending, posix.join(stem, `index${ending}`)])),
    ...lineage(posix.dirname(file)).flatMap((folder) =>
      ["package.json", "tsconfig.json"].map((name) => posix.join(folder, name)),
    ),
  ];
}
