import { lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { createPathsMatcher, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import { type PathConditionsMap, resolveExports, resolveImports } from "resolve-pkg-maps";

const SCRIPT_ENDINGS: string[] = [".js", ".json", ".node", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts"];
const TYPED_ENDINGS: string[] = [".ts", ".tsx", ...SCRIPT_ENDINGS];
/** TypeScript has its files imported by the names that they will have once compiled. */
const SOURCES_OF: Record<string, string[]> = {
  ".js": [".ts", ".tsx", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};

/** "types" also finds declaration files. */
export type Manner = "import" | "require" | "types";

/** Paths are absolute. A package that is installed may still have no file for the specifier. */
export type Target =
  | { kind: "project"; path: string }
  | { kind: "package"; name: string; path?: string }
  | { kind: "builtin"; name: string };

interface Manifest {
  name?: string;
  type?: string;
  main?: string;
  module?: string;
  types?: string;
  exports?: PathConditionsMap;
  imports?: PathConditionsMap;
}

/** Finds what a specifier means in a copy of a project, whose packages stay where they were installed. */
export class Resolver {
  private readonly manifests = new Map<string, Manifest | undefined>();
  private readonly configs = new Map<string, TsConfigResult | undefined>();

  /** `project` is a copy of `root`. `added` are files that count as being in it. */
  constructor(
    readonly project: string,
    readonly root: string = project,
    private readonly added: { has(path: string): boolean } = new Set(),
  ) {}

  resolve(specifier: string, from: string, manner: Manner): Target | undefined {
    const name = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
    const endings = [...(/\.[cm]?tsx?$/.test(from) ? TYPED_ENDINGS : SCRIPT_ENDINGS)];
    if (manner === "types") endings.push(".d.ts");
    const first = (paths: string[]): Target | undefined => this.targetAt(this.firstFile(paths, endings));
    if (/^(\.\.?(\/|$)|\/)/.test(name))
      return first([resolve(dirname(from), name) + (/(^|\/)\.{0,2}$/.test(name) ? sep : "")]);
    if (isBuiltin(name)) return { kind: "builtin", name: name.replace(/^node:/, "") };
    // JavaScript runs whatever is wrong with a tsconfig.json. For TypeScript, compiling names the fault.
    const config = attempt(() => this.configOf(from));
    const aliased = config && first(attempt(() => createPathsMatcher(config)?.(name)) ?? []);
    if (aliased) return aliased;

    const conditions = ["node", "module-sync", ...(manner === "types" ? ["types", "import", "require"] : [manner])];
    const scope = this.scopeOf(from);
    if (name.startsWith("#")) {
      const imports = scope && this.manifestIn(scope)?.imports;
      return (imports ? mapped(() => resolveImports(imports, name, conditions)) : [])
        .map((target) => this.resolve(target, join(scope ?? "", basename(from)), manner))
        .find(Boolean);
    }
    const [, owner = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(name) ?? [];
    const own = scope ? this.manifestIn(scope) : undefined;
    const folder = own?.name === owner && own.exports ? scope : this.installed(owner, from);
    if (!folder) return undefined;
    const exports = this.manifestIn(folder)?.exports;
    const targets = exports ? mapped(() => resolveExports(exports, subpath, conditions)) : [subpath || `.${sep}`];
    const found = first(targets.map((target) => join(folder, target)));
    return found ?? (this.isOwn(folder) ? undefined : { kind: "package", name: owner });
  }

  isOwn(path: string): boolean {
    return isUnder(this.project, path) && !relative(this.project, path).split(sep).includes("node_modules");
  }

  /** The "type" of the package that a file belongs to. */
  typeOf(file: string): string | undefined {
    const scope = this.scopeOf(file);
    return scope && this.manifestIn(scope)?.type;
  }

  /** The nearest tsconfig.json or jsconfig.json, with all that it extends. */
  configOf(file: string): TsConfigResult | undefined {
    const folder = dirname(file);
    if (!this.isOwn(folder)) return undefined;
    if (!this.configs.has(folder)) {
      const path = ["tsconfig.json", "jsconfig.json"].map((name) => join(folder, name)).find(isFile);
      this.configs.set(folder, path ? this.readConfig(path) : this.configOf(folder));
    }
    return this.configs.get(folder);
  }

  /** Where a file of the copy lies in the user's project. */
  inRoot(path: string): string {
    return this.isOwn(path) ? join(this.root, relative(this.project, path)) : path;
  }

  private readConfig(path: string): TsConfigResult {
    const config = parseTsconfig(path, this.configReads());
    // A file that only lists others, as Vite's templates have, leaves the options to the first of them.
    const [reference] = config.files?.length === 0 ? (config.references ?? []) : [];
    const other = reference && resolve(dirname(path), reference.path);
    return other && isFile(other) && other !== path ? this.readConfig(other) : { path, config };
  }

  /** get-tsconfig asks its cache before the disk. This one answers for the node_modules that the copy lacks. */
  private configReads(): Map<string, string> {
    const cache = new Map<string, unknown>();
    const read: Record<string, (path: string) => unknown> = {
      existsSync: (path) => statSync(path, { throwIfNoEntry: false }) !== undefined,
      statSync: (path) => statSync(path),
      realpathSync: (path) => path,
      readFileSync: (path) => readFileSync(path, "utf8"),
    };
    const get = (key: string): unknown => {
      const [, call = "", folder = "", name = "", rest = ""] =
        /^(\w+):(.*?)\/node_modules\/((?:@[^/]+\/)?[^/:]+)([^:]*)/.exec(key) ?? [];
      const installed = call in read && this.installed(name, join(folder, "tsconfig.json"));
      return installed ? read[call]?.(installed + rest) : Map.prototype.get.call(cache, key);
    };
    return Object.assign(cache, { get }) as Map<string, string>;
  }

  private installed(name: string, from: string): string | undefined {
    for (const folder of foldersAbove(this.inRoot(from))) {
      const path = join(folder, "node_modules", name);
      const entry = attempt(() => lstatSync(path));
      if (!entry) continue;
      // A link to a workspace's package leads into the user's project, which the sandbox hides.
      const linked = entry.isSymbolicLink() ? resolve(dirname(path), readlinkSync(path)) : path;
      const copied = join(this.project, relative(this.root, linked));
      return isUnder(this.root, linked) && this.isOwn(copied) ? copied : attempt(() => realpathSync(path));
    }
    return undefined;
  }

  private targetAt(path: string | undefined): Target | undefined {
    if (path === undefined) return undefined;
    if (this.isOwn(path)) return { kind: "project", path };
    return { kind: "package", name: /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? path, path };
  }

  private firstFile(paths: string[], endings: string[]): string | undefined {
    const asFile = (path: string): string[] => {
      const stem = path.slice(0, path.length - extname(path).length);
      const sources = SOURCES_OF[extname(path)] ?? [];
      const declared = sources.length > 0 && endings.includes(".d.ts") ? [".d.ts", ".d.mts", ".d.cts"] : [];
      const compiled = [...sources, ...declared].map((ending) => stem + ending);
      return path.endsWith(sep) ? [] : [path, ...endings.map((ending) => path + ending), ...compiled];
    };
    const exists = (file: string): boolean => this.added.has(file) || isFile(file);
    for (const path of paths) {
      const file = asFile(path).find(exists);
      if (file) return file;
      const { types, main, module } = this.manifestIn(path) ?? {};
      const entries = [endings.includes(".d.ts") && types, main, main && `${main}/index`, "index", module];
      const entry = entries.flatMap((each) => (each ? asFile(join(path, each)) : [])).find(exists);
      if (entry) return entry;
    }
    return undefined;
  }

  private scopeOf(file: string): string | undefined {
    const isOwn = this.isOwn(file);
    return foldersAbove(file).find((folder) => (!isOwn || this.isOwn(folder)) && this.manifestIn(folder));
  }

  private manifestIn(folder: string): Manifest | undefined {
    const path = join(folder, "package.json");
    if (!this.manifests.has(path))
      this.manifests.set(path, isFile(path) ? JSON.parse(readFileSync(path, "utf8").trim()) : undefined);
    return this.manifests.get(path);
  }
}

function foldersAbove(path: string): string[] {
  return dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];
}

function isUnder(folder: string, path: string): boolean {
  return `${path}${sep}`.startsWith(folder + sep);
}

function isFile(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isFile()) ?? false;
}

/** A map that has no entry for a request throws. */
function mapped(lookUp: () => string[]): string[] {
  return attempt(lookUp) ?? [];
}

function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
