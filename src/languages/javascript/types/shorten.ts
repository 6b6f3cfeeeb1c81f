import type TS from "typescript";
import { nodesIn, ts } from "./compiler.ts";

/** Kept from one version of a file to the next, since the survey resolves every type in it. */
export interface Spellings {
  pairs?: [printed: string, written: string][];
}

/**
 * The compiler spells out default type arguments, and reaches a type through any namespace that has it.
 * This puts the file's own spelling in their place.
 */
export function shortener(
  source: TS.SourceFile,
  checker: TS.TypeChecker,
  print: (type: TS.Type, at: TS.Node) => string,
  known: Spellings,
): (type: string) => string {
  function survey(): [string, string][] {
    const references = new Map(nodesIn(source, ts.isTypeReferenceNode).map((node) => [node.getText(), node]));
    const isKnownThroughout = (text: string): boolean =>
      !/\btypeof\b|\n/.test(text) &&
      checker.resolveName(text.split(/[.<]/)[0] ?? "", source, ts.SymbolFlags.All, false) !== undefined;
    return [...references]
      .filter(([written]) => isKnownThroughout(written))
      .map(([written, node]): [string, string] => [print(checker.getTypeFromTypeNode(node), node), written])
      .filter(
        ([printed, written]) =>
          /^[\w$]+[.<]|^import\(/.test(printed) && !/^[^<]* \| /.test(printed) && written.length < printed.length,
      )
      .sort((a, b) => b[0].length - a[0].length || a[1].length - b[1].length);
  }

  return (type) => {
    if (!/[.<]/.test(type)) return type;
    known.pairs ??= survey();
    return known.pairs.reduce(
      (sofar, [printed, written]) =>
        sofar.replaceAll(printed, (_, at: number) =>
          /[\w$.]/.test(sofar.charAt(at - 1)) || /[\w$.<]/.test(sofar.charAt(at + printed.length)) ? printed : written,
        ),
      type,
    );
  };
}
