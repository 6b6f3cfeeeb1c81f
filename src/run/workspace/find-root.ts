import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isWithin, lineage, realPathIfPresent } from "./paths.ts";

const projectFiles: string[] = [
  "xiyou.yaml",
  "pyproject.toml",
  "setup.py",
  "setup.cfg",
  "tox.ini",
  "pytest.ini",
  "requirements.txt",
  "Pipfile",
  "environment.yml",
  "package.json",
  "go.mod",
  "Cargo.toml",
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "settings.gradle",
  "settings.gradle.kts",
  "Gemfile",
  "composer.json",
  "CMakeLists.txt",
];

/**
 * The real path of the git top level, else of a JavaScript workspace, else of the nearest folder with a project file, else of the current folder.
 * A loose file that lies outside the current folder has its own folder as the root.
 */
export function findRoot(start: string, cwd: string = process.cwd()): string {
  const path = realPathIfPresent(start) ?? resolve(start);
  const folder = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path);
  const above = lineage(folder);
  const current = realPathIfPresent(cwd) ?? cwd;
  const loose = isWithin(current, folder) ? current : above.find((each) => !isPackage(each));
  return above.find(isGitTop) ?? above.find(isWorkspaceTop) ?? above.find(hasProjectFile) ?? loose ?? folder;
}

export function isProject(folder: string): boolean {
  return isGitTop(folder) || hasProjectFile(folder);
}

export function isPackage(folder: string): boolean {
  return existsSync(join(folder, "__init__.py"));
}

export function isGitTop(folder: string): boolean {
  return existsSync(join(folder, ".git"));
}

function isWorkspaceTop(folder: string): boolean {
  const manifest = join(folder, "package.json");
  if (!existsSync(manifest)) return false;
  return existsSync(join(folder, "pnpm-workspace.yaml")) || /"workspaces"\s*:/.test(readFileSync(manifest, "utf8"));
}

/** A `setup.py` inside a package is one of its modules. */
export function hasProjectFile(folder: string): boolean {
  return projectFiles.some((name) => existsSync(join(folder, name)) && !(name === "setup.py" && isPackage(folder)));
}
