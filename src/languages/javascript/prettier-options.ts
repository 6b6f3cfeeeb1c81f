import type { Options } from "prettier";
import { child, descendants, type Es, list, parse } from "./probing/estree.ts";
import { habitsOf } from "./syntax/habits.ts";
import { parse as parseSource } from "./syntax/parse.ts";

/** The options with which prettier writes as this file is written. */
export function habitualOptions(file: string, text: string): Options {
  const nodes = descendants(parse(file, text).program);
  const ofType = (pattern: RegExp): Es[] => nodes.filter(({ type }) => pattern.test(type));
  const endsInComma = ({ start, end }: Es): boolean =>
    /,\s*\n\s*[)\]}]$/.test(text.slice(Math.max(start, end - 200), end));
  const [inCalls, inLiterals] = [/^(Call|New)Expression$/, /^(Object|Array)Expression$/].map((kinds) =>
    ofType(kinds).some(endsInComma),
  );
  const arrows = ofType(/^ArrowFunctionExpression$/).filter((each) => {
    const [only, ...others] = list(each, "params");
    return only?.type === "Identifier" && others.length === 0 && !child(only, "typeAnnotation");
  });
  const { unit, quote } = habitsOf(parseSource(file, text));
  return {
    singleQuote: quote === "'",
    useTabs: unit === "\t",
    tabWidth: unit === "\t" ? 4 : unit.length,
    trailingComma: inCalls ? "all" : inLiterals ? "es5" : "none",
    bracketSpacing: !mostly(
      ofType(/^ObjectExpression$/).filter(({ start }) => !/[\r\n}]/.test(text.charAt(start + 1))),
      ({ start }) => text[start + 1] !== " ",
    ),
    arrowParens: mostly(arrows, ({ start }) => text[start] !== "(") ? "avoid" : "always",
  };
}

function mostly(nodes: Es[], test: (node: Es) => boolean): boolean {
  return nodes.filter(test).length > nodes.length / 2;
}
