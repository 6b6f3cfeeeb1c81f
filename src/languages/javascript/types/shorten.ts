import type TS from "typescript";
import { nodesIn, ts } from "./compiler.ts";

/** Kept from one version of a file to the next, since the survey resolves every type in it. */
export interface Spellings {
  pairs?: Pair[];
}

interface Pair {
  written: string;
  /** As the compiler prints it, or only the start of that. */
  printed: string;
  isWhole: boolean;
}

/**
 * The compiler spells out default type arguments, and reaches a type through any namespace that has it.
 * This puts the file's own spelling in their place.
 */
export function shortener(
  source: TS.SourceFile,
  checker: TS.TypeChecker,
  print: (type: TS.Type, at: TS.Node, mayTruncate?: boolean) => string,
  known: Spellings,
): (type: string) => string {
  let references: Map<string, TS.TypeReferenceNode> | undefined;
  const referencesByText = (): Map<string, TS.TypeReferenceNode> =>
    (references ??= new Map(nodesIn(source, ts.isTypeReferenceNode).map((node) => [node.getText(), node])));

  /** A recursive type can take seconds to print in full, so that waits until a type holds its start. */
  function survey(): Pair[] {
    const isKnownThroughout = (text: string): boolean =>
      !/\btypeof\b|\n/.test(text) &&
      checker.resolveName(text.split(/[.<]/)[0] ?? "", source, ts.SymbolFlags.All, false) !== undefined;
    return [...referencesByText()]
      .filter(([written]) => isKnownThroughout(written))
      .map(([written, node]) => {
        const [printed = "", ...rest] = print(checker.getTypeFromTypeNode(node), node, true).split("...");
        return { written, printed, isWhole: rest.length === 0 };
      })
      .filter(({ printed }) => /^[\w$]+[.<]|^import\(/.test(printed));
  }

  function complete(pair: Pair): void {
    const node = referencesByText().get(pair.written);
    if (node) Object.assign(pair, { printed: print(checker.getTypeFromTypeNode(node), node), isWhole: true });
  }

  return (type) => {
    if (!/[.<]/.test(type)) return type;
    known.pairs ??= survey();
    for (const pair of known.pairs) if (!pair.isWhole && type.includes(pair.printed)) complete(pair);
    return known.pairs
      .filter(
        ({ printed, written, isWhole }) => isWhole && !/^[^<]* \| /.test(printed) && written.length < printed.length,
      )
      .sort((a, b) => b.printed.length - a.printed.length || a.written.length - b.written.length)
      .reduce(
        (sofar, { printed, written }) =>
          sofar.replaceAll(printed, (_, at: number) =>
            /[\w$.]/.test(sofar.charAt(at - 1)) || /[\w$.<]/.test(sofar.charAt(at + printed.length))
              ? printed
              : written,
          ),
        type,
      );
  };
}
