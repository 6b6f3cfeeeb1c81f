import { posix } from "node:path";
import type TS from "typescript";
import { lineEnd, newlineOf } from "../../syntax/lines.ts";
import type { Annotation } from "./annotate.ts";
import { ts } from "./compiler.ts";

const INLINE = /import\((["'])(.*?)\1(?:, \{.*?\} \})?\)\.([\p{ID_Continue}$]+)/gu;

/**
 * The compiler writes a type that the file does not import as `import("/path").Name`. This makes each an `import type`,
 * and notes it in `imported`. Undefined when the name is taken, or no import leads to it.
 */
export function withImports(
  annotations: Annotation[],
  source: TS.SourceFile,
  checker: TS.TypeChecker,
  imported: Map<string, string>,
): Annotation[] | undefined {
  const added = new Map<string, Annotation & { path: string }>();
  for (const { at, text } of annotations) {
    for (const [, , path = "", name = ""] of text.matchAll(INLINE)) {
      if ((imported.get(name) ?? added.get(name)?.path) === path) continue;
      const isTaken =
        imported.has(name) || added.has(name) || checker.resolveName(name, source, ts.SymbolFlags.All, false);
      const line = isTaken ? undefined : importOf(name, path, source, checker);
      if (!line) return undefined;
      added.set(name, { ...line, path, servedAt: at });
    }
  }
  for (const [name, { path }] of added) imported.set(name, path);
  return [...added.values(), ...annotations.map((each) => ({ ...each, text: each.text.replace(INLINE, "$3") }))];
}

function importOf(name: string, path: string, source: TS.SourceFile, checker: TS.TypeChecker): Annotation | undefined {
  if (source.flags & ts.NodeFlags.JavaScriptFile) return undefined;
  const imports = source.statements.filter(ts.isImportDeclaration);
  const exporter = imports.find(({ moduleSpecifier }) => {
    const module = checker.getSymbolAtLocation(moduleSpecifier);
    return module && checker.tryGetMemberInModuleExports(name, module);
  });
  const model = exporter ?? imports.findLast(({ moduleSpecifier }) => moduleSpecifier.getText()[1] === ".");
  if (!model || (!exporter && (!path.startsWith("/") || path.includes("/node_modules/")))) return undefined;
  const written = model.moduleSpecifier.getText();
  const way = posix.relative(posix.dirname(source.fileName), path).replace(/^(?!\.\.\/)/, "./");
  const specifier = exporter ? written : `${written[0]}${way}${/(\.[cm]?[jt]s)?.$/.exec(written)?.[0]}`;
  const end = model.getText().endsWith(";") ? ";" : "";
  const text = `${newlineOf(source.text)}import type { ${name} } from ${specifier}${end}`;
  return { at: lineEnd(source.text, model.end), text };
}
