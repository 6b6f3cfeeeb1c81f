import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { fenced } from "./fence.ts";

const ENDINGS: string[] = ["", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"];

type Body = (...args: unknown[]) => void;

/** Loads a project's own files anew each time, whatever their flavour: CommonJS, ES modules, TypeScript or JSX. */
export class Loader {
  private readonly compiled = new Map<string, Body>();
  private readonly resolved = new Map<string, string | undefined>();
  private modules = new Map<string, { exports: unknown }>();

  /** `texts` take the place of files, by absolute path. `packagesIn` is where `node_modules` is looked for. */
  constructor(
    private readonly project: string,
    private readonly texts: Map<string, string> = new Map(),
    private readonly packagesIn: string = project,
  ) {}

  loadAnew(file: string): unknown {
    this.modules = new Map();
    return this.load(file);
  }

  private load(file: string): unknown {
    const known = this.modules.get(file);
    if (known) return known.exports;
    const module = { exports: {}, id: file, filename: file };
    this.modules.set(file, module);
    const meta = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
    this.bodyOf(file).call(
      module.exports,
      module.exports,
      (name: string) => this.require(name, file),
      module,
      file,
      dirname(file),
      meta,
    );
    return module.exports;
  }

  private require(name: string, from: string): unknown {
    if (isBuiltin(name)) return fenced(name.replace(/^node:/, ""), process.getBuiltinModule(name) as object);
    const path = name.startsWith(".") ? resolve(dirname(from), name) : undefined;
    if (path && !this.resolved.has(path)) this.resolved.set(path, this.find(path));
    const own = path && this.resolved.get(path);
    return own ? this.load(own) : createRequire(join(this.packagesIn, from.slice(this.project.length)))(name);
  }

  private find(path: string): string | undefined {
    if (!path.startsWith(this.project + sep) && path !== this.project) return undefined;
    // TypeScript has its files imported by the names that they will have once compiled.
    const stems = [path, path.replace(/\.[cm]?jsx?$/, ""), join(path, "index")];
    const isFile = (file: string): boolean => this.texts.has(file) || (existsSync(file) && statSync(file).isFile());
    return stems.flatMap((stem) => ENDINGS.map((ending) => stem + ending)).find(isFile);
  }

  private bodyOf(file: string): Body {
    const known = this.compiled.get(file);
    if (known) return known;
    const text = (this.texts.get(file) ?? readFileSync(file, "utf8")).replace(/^\ufeff?(#!.*)?/, "");
    const code = file.endsWith(".json") ? `module.exports = ${text}` : asCommonJs(text, file);
    const body = compileFunction(code, ["exports", "require", "module", "__filename", "__dirname", "$importMeta"], {
      filename: file,
    }) as Body;
    this.compiled.set(file, body);
    return body;
  }
}

function asCommonJs(text: string, file: string): string {
  const isTyped = /\.[cm]?tsx?$/.test(file);
  // Any other file must stay as it is: the transform would make it strict.
  if (!isTyped && !/\.(mjs|jsx)$/.test(file) && isCommonJs(text)) return text;
  const { transform } = require("sucrase") as typeof import("sucrase");
  const transforms = [
    ...(isTyped ? (["typescript"] as const) : []),
    ...(/ts$/.test(file) ? [] : (["jsx"] as const)),
    "imports" as const,
  ];
  const options = {
    transforms,
    filePath: file,
    disableESTransforms: true,
    jsxRuntime: "automatic",
    production: true,
  } as const;
  return transform(text, options).code.replace(/\bimport\.meta\b/g, "$importMeta");
}

/** As Node decides it: by whether the text parses as the body of a function. */
function isCommonJs(text: string): boolean {
  try {
    compileFunction(text);
    return true;
  } catch {
    return false;
  }
}
