import type { Target } from "./resolver.ts";

export interface Compiled {
  code: string;
  /** Static imports in order, each with the names that it must have. */
  imports: [specifier: string, names: string[]][];
  isModule: boolean;
  /** An ES module as Node runs it, with no compiler to lend it `require` or to unwrap a default export. */
  isNative: boolean;
  isAsync: boolean;
}

/** Where a loader's modules come from. */
export interface Modules {
  locate(specifier: string, from: string, manner: "import" | "require"): Target | undefined;
  compiled(file: string): Compiled;
  urlOf(file: string): string;
  define(file: string, parameters: string[], code: string): Body;
  /** A built-in or a package as Node loads it. Undefined leaves a package to the loader. */
  native(target: Target): { exports: unknown } | undefined;
}

interface Module {
  exports: unknown;
  isModule?: boolean;
  hasRun?: boolean;
  /** While it waits at a top-level `await`, or one of its imports does. */
  pending?: Promise<void>;
}

export type Body = (...args: unknown[]) => unknown;

const OWN_NAMES: string[] = ["exports", "$import", "$importLater", "$importMeta"];
const COMMON_NAMES: string[] = [...OWN_NAMES, "require", "module", "__filename", "__dirname"];

/** Loads a project's own files anew each time, whatever their flavour. Packages are loaded once. */
export class Loader {
  private readonly bodies = new Map<string, Compiled & { body: Body; url: string }>();
  private readonly targets = new Map<string, Target | undefined>();
  private readonly packages = new Map<string, Module>();
  private readonly matches = new Map<RegExp, boolean>();
  private own = new Map<string, Module>();

  /** `afterPackage` is told when one has run, since what it set up must last. */
  constructor(
    private readonly modules: Modules,
    public afterPackage: () => void = () => undefined,
  ) {}

  loadAnew(file: string): Module {
    this.own = new Map();
    return this.load({ kind: "project", path: file });
  }

  hasCode(pattern: RegExp): boolean {
    const matches = this.matches.get(pattern) ?? [...this.bodies.values()].some(({ code }) => pattern.test(code));
    this.matches.set(pattern, matches);
    return matches;
  }

  private load(target: Target): Module {
    const key = target.kind === "builtin" ? target.name : (target.path ?? "");
    const loaded = target.kind === "project" ? this.own : this.packages;
    const known = loaded.get(key);
    if (known) return known;
    const native = target.kind === "project" ? undefined : this.modules.native(target);
    // With a parent, old code does not take itself for the main program.
    const module: Module = native ?? Object.assign({ exports: {} }, { id: key, filename: key, parent: {} });
    if (key === "module") module.exports = this.withOwnRequire(module.exports);
    loaded.set(key, module);
    try {
      module.pending = native ? undefined : this.run(key, module);
    } catch (error) {
      loaded.delete(key);
      throw error;
    }
    const end = (): void => void Object.assign(module, { hasRun: true, pending: undefined });
    if (module.pending) module.pending.then(end, () => undefined);
    else end();
    if (target.kind === "package") this.afterPackage();
    return module;
  }

  private run(file: string, module: Module): Promise<void> | undefined {
    const { body, url, imports, isModule, isNative, isAsync } = this.bodyOf(file);
    module.isModule = isModule;
    const imported = new Map(imports.map(([name]) => [name, this.load(this.find(name, file, "import"))]));
    const folder = file.replace(/[\\/][^\\/]*$/, "");
    const resolve = (name: string): string => this.modules.urlOf(this.pathOf(name, file, "import"));
    const importLater = async (name: unknown): Promise<unknown> => {
      await undefined;
      const other = this.load(this.find(String(name), file, "import"));
      await other.pending;
      return namespaceOf(other, isNative || !isModule);
    };
    const start = (): unknown => {
      for (const [name, wanted] of imports) checkNames(name, wanted, imported.get(name));
      const require = this.requireFrom(file);
      return body.call(
        isModule ? undefined : module.exports,
        module.exports,
        (name: string) => namespaceOf(imported.get(name) as Module, isNative),
        importLater,
        { url, filename: file, dirname: folder, resolve },
        ...[require, Object.assign(module, { require }), file, folder],
      );
    };
    const awaited = [...imported.values()].flatMap(({ pending }) => pending ?? []);
    if (awaited.length > 0) return Promise.all(awaited).then(start) as Promise<void>;
    const result = start();
    return isAsync ? (result as Promise<void>) : undefined;
  }

  private requireFrom(file: string): (name: string) => unknown {
    const require = (name: string): unknown => {
      const { exports, pending } = this.load(this.find(name, file, "require"));
      if (pending) throw coded("ERR_REQUIRE_ASYNC_MODULE", `require() cannot wait for the top-level await of ${name}`);
      return exports;
    };
    return Object.assign(require, { resolve: (name: string) => this.pathOf(name, file, "require"), cache: {} });
  }

  /** Node's own would look for packages beside the copy, and hand out built-ins that nothing watches. */
  private withOwnRequire(real: unknown): unknown {
    const createRequire = (from: unknown): unknown =>
      this.requireFrom(String(from).replace(/^file:\/\/(.*)/, (_, path) => decodeURIComponent(path)));
    return new Proxy(Object(real), {
      get: (_, name) => (name === "createRequire" ? createRequire : Object(real)[name]),
    });
  }

  private pathOf(name: string, from: string, manner: "import" | "require"): string {
    const target = this.find(name, from, manner);
    return target.kind === "builtin" ? name : (target.path ?? name);
  }

  private find(name: string, from: string, manner: "import" | "require"): Target {
    const key = `${manner} ${from} ${name}`;
    if (!this.targets.has(key)) this.targets.set(key, this.modules.locate(name, from, manner));
    const target = this.targets.get(key);
    if (target && (target.kind === "builtin" || target.path)) return target;
    throw coded(manner === "import" ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND", `Cannot find module '${name}'`);
  }

  private bodyOf(file: string): Compiled & { body: Body; url: string } {
    const known = this.bodies.get(file);
    if (known) return known;
    const compiled = this.modules.compiled(file);
    const { code, isModule, isNative, isAsync } = compiled;
    // In a function of its own, a module is free to declare `require` or `__dirname`.
    const inner = isModule ? `return (${isAsync ? "async " : ""}function () {${code}\n})()` : code;
    const url = this.modules.urlOf(file);
    const body = this.modules.define(file, isNative ? OWN_NAMES : COMMON_NAMES, inner);
    this.matches.clear();
    this.bodies.set(file, { ...compiled, body, url });
    return { ...compiled, body, url };
  }
}

/** To Node, the default export of CommonJS is all of `module.exports`, whatever `__esModule` says. */
function namespaceOf({ exports, isModule }: Module, isNative: boolean): unknown {
  if (isModule || !isNative) return exports;
  return Object.defineProperty({ ...Object(exports), default: exports }, "__esModule", { value: true });
}

function checkNames(specifier: string, names: string[], module: Module | undefined): void {
  // In a cycle, the other module has not made its exports yet. And `export let a` makes none until it is assigned.
  const missing =
    module?.hasRun && !module.isModule && names.find((name) => !(name in Object(namespaceOf(module, true))));
  if (missing) throw new SyntaxError(`The module '${specifier}' does not provide an export named '${missing}'`);
}

function coded(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}
