import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import { isWithin, realPathIfPresent } from "../../../run/workspace/paths.ts";
import { childrenOf } from "../../../run/workspace/walk.ts";

/**
 * What an interpreter must read in order to start: its environment and the installation behind it.
 * A project can write its own pyvenv.cfg and links, so a folder counts only if it really holds a Python.
 */
export function installationPaths(executable: string, root: string): string[] {
  const home = /^home\s*=\s*(.+?)\s*$/m.exec(readIfPresent(join(dirname(executable), "../pyvenv.cfg")))?.[1];
  const programs = [...linkChain(executable), ...(home ? [join(home, "python")] : [])];
  const prefixes = programs.map((program) => dirname(dirname(program))).filter(holdsPython);
  const paths = prefixes.flatMap((prefix) =>
    isBroad(prefix, root) ? ["bin", "lib", "lib64", "pyvenv.cfg"].map((part) => join(prefix, part)) : [prefix],
  );
  // Homebrew keeps site-packages and shared libraries outside Python's own prefix.
  const brew = /^(.*)\/Cellar\//.exec(realPathIfPresent(executable) ?? "")?.[1];
  const brewed = brew && !isWithin(root, brew) ? ["Cellar", "opt", "lib"].map((part) => join(brew, part)) : [];
  const present = [...paths, ...brewed].filter((path) => !isBroad(realPathIfPresent(path) ?? "/", root));
  return [...new Set(present.flatMap((path) => [path, realPathIfPresent(path) ?? path]))];
}

/** Folders that editable installs add to `sys.path`, read from their .pth files and finders without running them. */
export function editableFolders(site: string): string[] {
  return namesIn(site).flatMap((name) => {
    if (name.endsWith(".pth")) {
      const lines = readIfPresent(join(site, name)).split(/\r?\n/);
      return lines.filter((line) => line && !/^(#|import\s)/.test(line)).map((line) => resolve(site, line.trimEnd()));
    }
    if (!/^_+editable_.*\.py$/.test(name)) return [];
    const mapped = readIfPresent(join(site, name)).matchAll(
      /['"]([\p{ID_Continue}.]+)['"][:,] \[?['"](\/[^'"]+)['"]/gu,
    );
    return [...mapped].map(([, module = "", path = ""]) =>
      resolve(path.replace(/\/__init__\.py$/, ""), "../".repeat(module.split(".").length)),
    );
  });
}

/** A .pth file can name any folder, ~/.ssh included. Only one that holds Python code is opened to the sandbox. */
export function isSafeToRead(folder: string, root: string): boolean {
  const holdsCode = (path: string): boolean => namesIn(path).some((name) => name.endsWith(".py"));
  if (isBroad(folder, root) || /\/\.[^/]*$/.test(folder)) return false;
  return holdsCode(folder) || namesIn(folder).some((name) => holdsCode(join(folder, name)));
}

function isBroad(folder: string, root: string): boolean {
  return isWithin(folder, root) || isWithin(folder, join(homedir(), ".local"));
}

function holdsPython(prefix: string): boolean {
  const libraries = ["lib", "lib64"].flatMap((folder) => namesIn(join(prefix, folder)));
  return existsSync(join(prefix, "pyvenv.cfg")) || libraries.some((name) => /^(python|pypy)\d/.test(name));
}

function linkChain(path: string): string[] {
  if (!lstatSync(path).isSymbolicLink()) return [path, realPathIfPresent(path) ?? path];
  return [path, ...linkChain(resolve(realPathIfPresent(dirname(path)) ?? dirname(path), readlinkSync(path)))];
}

function namesIn(folder: string): string[] {
  return childrenOf(folder).map(({ name }) => name);
}
