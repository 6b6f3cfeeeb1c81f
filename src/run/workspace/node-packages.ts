import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { isWithin, lineage, realPathIfPresent } from "./paths.ts";
import { childrenOf, isAllowed } from "./walk.ts";

const deepest: number = 5;
const found = new Map<string, string[]>();

/** Every node_modules that a file of the project can reach: its own at any depth, then those above it. */
export function packageFolders(root: string): string[] {
  const within = (folder: string, depth: number): string[] =>
    childrenOf(folder).flatMap((child) => {
      if (child.name === "node_modules") return [join(folder, child.name)];
      const isWorthEntering = child.isDirectory() && depth < deepest && !child.name.startsWith(".");
      return isWorthEntering ? within(join(folder, child.name), depth + 1) : [];
    });
  const above = lineage(root).map((folder) => join(folder, "node_modules"));
  const isProject = ["package.json", ".git"].some((name) => existsSync(join(root, name)));
  const folders = found.get(root) ?? [...new Set([...(isProject ? within(root, 0) : []), ...above.filter(existsSync)])];
  // These are opened to the sandbox, so a link of that name must not lead to some other folder.
  found.set(
    root,
    folders.filter((folder) => basename(realPathIfPresent(folder) ?? "") === "node_modules"),
  );
  return found.get(root) ?? [];
}

/** A process that runs for long must see the packages that were installed since its last run. */
export function forgetPackageFolders(root: string): void {
  found.delete(root);
}

/** The folders that a workspace's packages are imported from. Git often ignores them, but a sibling cannot run without. */
export function builtFolders(root: string): ProjectPath[] {
  const links = packageFolders(root)
    .filter((folder) => isWithin(root, folder))
    .flatMap((folder) => entriesOf(folder).map((name) => join(folder, name)));
  return [...new Set(links.flatMap((link) => ownFolder(root, link) ?? []))].flatMap((own) => {
    const manifest = join(root, own, "package.json");
    const text = existsSync(manifest) ? readFileSync(manifest, "utf8") : "";
    const named = [...text.matchAll(/:\s*"(?:\.\/)?([\w-]+)\/[^"\s]*"/g)].map(([, name = ""]) => join(own, name));
    return [...new Set(named)].filter((folder) => isAllowed(root, folder));
  });
}

/** Gives a copy of the project its packages. Those of a workspace lead into the copy, and the others to where they are. */
export function linkPackages(root: string, copy: string): void {
  for (const folder of packageFolders(root)) {
    const place = isWithin(root, folder) ? join(copy, relative(root, folder)) : join(copy, "node_modules");
    if (!existsSync(join(place, ".."))) continue;
    for (const name of entriesOf(folder)) {
      const [source, link] = [join(folder, name), join(place, name)];
      const own = ownFolder(root, source);
      const target = own === undefined ? source : join(copy, own);
      if (existsSync(link) || !existsSync(target)) continue;
      mkdirSync(join(link, ".."), { recursive: true });
      symlinkSync(target, link);
    }
  }
}

/** Tools keep their caches in the other dotted folders, and must be able to write them. */
function entriesOf(folder: string): string[] {
  return childrenOf(folder).flatMap(({ name }) => {
    if (name.startsWith("@")) return childrenOf(join(folder, name)).map((inner) => `${name}/${inner.name}`);
    return name.startsWith(".") && !/^\.(bin|pnpm|prisma)$/.test(name) ? [] : [name];
  });
}

function ownFolder(root: string, link: string): ProjectPath | undefined {
  const real = realPathIfPresent(link);
  if (real === undefined || !isWithin(root, real)) return undefined;
  const path = relative(root, real) || ".";
  return path.split("/").includes("node_modules") ? undefined : path;
}
