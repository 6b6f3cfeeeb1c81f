import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { compileFunction } from "node:vm";
import { compile } from "./compile.ts";
import { fence, fenced } from "./fence.ts";
import { stop } from "./journal.ts";
import type { Body, Compiled, Modules } from "./loader.ts";
import { Resolver, type Target } from "./resolver.ts";

/** How Node, or Jest in its place, refuses an ES module. */
const NOT_REQUIRABLE = /ERR_REQUIRE_(ESM|ASYNC_MODULE)|SyntaxError/;

/** A project's modules, from the disk. */
export class NodeModules implements Modules {
  private readonly resolver: Resolver;
  private readonly known = new Map<string, Compiled>();

  /** `texts` take the place of files, by absolute path. `packagesIn` is the folder that `project` is a copy of. */
  constructor(
    project: string,
    packagesIn: string = project,
    private readonly texts: Map<string, string> = new Map(),
  ) {
    this.resolver = new Resolver(project, packagesIn, texts);
  }

  locate(specifier: string, from: string, manner: "import" | "require"): Target | undefined {
    // In a CommonJS package, a compiler turns imports into `require`, unless a bundler takes them.
    const isCompiled = manner === "import" && this.resolver.typeOf(from) !== "module" && !/\.m[jt]s$/.test(from);
    const required = isCompiled ? this.resolver.resolve(specifier, from, "require") : undefined;
    return required && "path" in required ? required : this.resolver.resolve(specifier, from, manner);
  }

  compiled(file: string): Compiled {
    const compiled =
      this.known.get(file) ??
      compile(file, this.texts.get(file) ?? readFileSync(file, "utf8"), {
        packageType: this.resolver.typeOf(file),
        options: () => this.resolver.configOf(file)?.config.compilerOptions ?? {},
        hasPackage: (specifier) => "path" in (this.locate(specifier, file, "import") ?? {}),
        typescript: () => {
          const found = this.locate("typescript", file, "require");
          return found?.kind === "package" && found.path ? createRequire(found.path)(found.path) : undefined;
        },
      });
    this.known.set(file, compiled);
    return compiled;
  }

  define(file: string, parameters: string[], code: string): Body {
    return compileFunction(code, parameters, { filename: file }) as Body;
  }

  urlOf(file: string): string {
    return pathToFileURL(file).href;
  }

  native(target: Target): { exports: unknown; isModule?: boolean } | undefined {
    if (target.kind === "builtin")
      return { exports: fenced(target.name, process.getBuiltinModule(`node:${target.name}`) as object) };
    const { path = "" } = target;
    if (!/\.([cm]?js|json|node)$/.test(path)) return undefined;
    fence.hasPackages = true;
    try {
      const exports: unknown = createRequire(path)(path);
      return { exports, isModule: types.isModuleNamespaceObject(exports) };
    } catch (error) {
      const { code = "", name, message } = error as NodeJS.ErrnoException;
      if (NOT_REQUIRABLE.test(code + name)) return undefined;
      // The project may catch this and do without, which it would not do outside the sandbox.
      if (/MODULE_NOT_FOUND|EACCES/.test(code)) stop(`cannot load ${path}: ${message.split("\n")[0]}`);
      throw error;
    }
  }
}
