import type { TsConfigJson } from "get-tsconfig";
import type { Options } from "sucrase";
import { stop } from "./journal.ts";
import type { Compiled } from "./loader.ts";
import { type Marked, mark, STATIC_IMPORT } from "./marks.ts";

type CompilerOptions = TsConfigJson.CompilerOptions;

/** What a file's project says of it. Each is looked up only if it matters. */
interface Setting {
  packageType: string | undefined;
  options(): CompilerOptions;
  hasPackage(specifier: string): boolean;
  typescript(): typeof import("typescript") | undefined;
}

/** Any flavour of JavaScript as the body of a function. */
export function compile(file: string, raw: string, setting: Setting): Compiled {
  const text = raw.replace(/^\ufeff?(#!.*)?/, "");
  const plain = { imports: [], isModule: false, isNative: false, isAsync: false };
  const standIn = standInFor(file, text);
  if (standIn) return { ...plain, code: `module.exports = ${standIn}` };
  const isTyped = /\.[cm]?tsx?$/.test(file);
  const isDeclaredModule = /\.m[jt]s$/.test(file) || (setting.packageType === "module" && !/\.c[jt]s$/.test(file));
  // As Node decides it. Such a file must stay as it is: the transform would make it strict.
  if (file.endsWith(".cjs") || (!isTyped && !isDeclaredModule && parses(text)))
    return { ...plain, code: /(?<![{<|.\w])import\s*\(/.test(text) ? mark(text, {}).text : text };

  const syntax = { isTyped, hasJsx: !/ts$/.test(file) };
  let marked = mark(text, syntax);
  if (marked.beyondSucrase) marked = mark(byTypeScript(file, text, marked.beyondSucrase, setting), syntax);
  if (marked.declaresExports) stop(`cannot load ${file} faithfully: it is an ES module with a variable named exports`);
  const code = bySucrase(file, marked, isTyped, setting);
  const isNative = !isTyped && !marked.hasJsx && (isDeclaredModule || marked.hasImportMeta);
  const imports: Compiled["imports"] = [];
  const linked = code.replace(new RegExp(`require\\('${STATIC_IMPORT}(.*?)'\\)`, "g"), (_, name: string) => {
    imports.push([name, isNative ? (marked.names.get(name) ?? []) : []]);
    return `$import('${name}')`;
  });
  // A static block refuses `await` even where a function would take it for a name.
  const isAsync = /\bawait\b/.test(code) && !parses(`(class { static { ${code}\n} })`);
  return { code: withImportsFirst(linked), imports, isModule: true, isNative, isAsync };
}

/** Sucrase binds an import where it stands, but a module may use it further up. */
function withImportsFirst(code: string): string {
  const bindings = /var [^\s=]+ = \$import\('.*?'\);( var [^\s=]+ = _interopRequire\w+\([^\s()]+\);)*/g;
  return `"use strict";${code.match(bindings)?.join("") ?? ""}${code.replace(bindings, ";")}`;
}

/** Styles and pictures are a bundler's business. What stands in for them shows which one was used. */
function standInFor(file: string, text: string): string | undefined {
  if (file.endsWith(".json")) return `JSON.parse(${JSON.stringify(text)})`;
  if (/\.(css|s[ac]ss|less)$/.test(file))
    return 'new Proxy({}, { get: (_, name) => (typeof name === "string" && !/^(__esModule|then)$/.test(name) ? name : undefined) })';
  if (/\.(svg|png|jpe?g|gif|webp|avif|ico|woff2?)$/.test(file)) return JSON.stringify(file);
  return /\.(node|wasm|vue|svelte|coffee)$/.test(file) ? stop(`cannot load ${file}: it is not JavaScript`) : undefined;
}

function bySucrase(file: string, { text, hasJsx }: Marked, isTyped: boolean, setting: Setting): string {
  const { transform } = require("sucrase") as typeof import("sucrase");
  const options = isTyped || hasJsx ? setting.options() : {};
  return transform(text, {
    transforms: [...(isTyped ? (["typescript"] as const) : []), ...(hasJsx ? (["jsx"] as const) : []), "imports"],
    filePath: file,
    // Lowering is what turns a class's fields into assignments.
    disableESTransforms: !isTyped || definesFields(options) || !/\bclass\b/.test(text),
    keepUnusedImports: !isTyped || Boolean(options.verbatimModuleSyntax),
    production: true,
    ...(hasJsx && jsxOptions(text, options, setting)),
  }).code;
}

function definesFields({ useDefineForClassFields, target = "esnext" }: CompilerOptions): boolean {
  return useDefineForClassFields ?? !/^es(\d|201\d|202[01])$/i.test(target);
}

function jsxOptions(text: string, options: CompilerOptions, setting: Setting): Partial<Options> {
  const pragma = (name: string): string | undefined => new RegExp(`@${name}\\s+([^\\s*]+)`).exec(text)?.[1];
  const jsxImportSource = pragma("jsxImportSource") ?? options.jsxImportSource ?? "react";
  const jsxPragma = pragma("jsx") ?? options.jsxFactory;
  const isClassic =
    pragma("jsxRuntime") === "classic" ||
    (!pragma("jsxImportSource") && (jsxPragma !== undefined || options.jsx === "react")) ||
    (/\bReact\b/.test(text) && !setting.hasPackage(`${jsxImportSource}/jsx-runtime`));
  const jsxFragmentPragma = pragma("jsxFrag") ?? options.jsxFragmentFactory;
  return { jsxRuntime: isClassic ? "classic" : "automatic", jsxImportSource, jsxPragma, jsxFragmentPragma };
}

/** Leaves imports and JSX for sucrase, so that they mean the same in every file. */
function byTypeScript(file: string, text: string, feature: string, setting: Setting): string {
  const compiler = setting.typescript();
  if (!compiler?.transpileModule)
    return stop(`cannot load ${file}: it has ${feature}, for which the project must have typescript 5 or 6 installed`);
  const options = setting.options();
  return compiler.transpileModule(text, {
    fileName: file.replace(/\.[cm]?[jt]s(x?)$/, ".ts$1"),
    compilerOptions: {
      target: compiler.ScriptTarget.ES2022,
      module: compiler.ModuleKind.Preserve ?? compiler.ModuleKind.ESNext,
      jsx: compiler.JsxEmit.Preserve,
      experimentalDecorators: options.experimentalDecorators,
      emitDecoratorMetadata: options.emitDecoratorMetadata,
      verbatimModuleSyntax: options.verbatimModuleSyntax,
      useDefineForClassFields: definesFields(options),
    },
  }).outputText;
}

function parses(body: string): boolean {
  try {
    new Function(body);
    return true;
  } catch {
    return false;
  }
}
