import type { Literal } from "../../../probing/inputs.ts";
import { descendants, type Py } from "../../../probing/usage/tree.ts";

/** For a name or literal in the code, the inputs on which it parts from its look-alikes. */
const PITFALLS: [RegExp, (string | number)[]][] = [
  [/^casefold$/, ["ß", "Straße", "ΟΔΟΣ"]],
  [/^(normalize|unicodedata)$/, ["café", "cafe\u0301", "ﬁ"]],
  [/^utf[-_]?8[-_]sig$/i, ["\ufeff"]],
  [/^(encode|decode|encoding|ensure_ascii|isascii|isalpha|isalnum|ASCII)$/, ["é", "中", "naïve"]],
  [/^(isdigit|isdecimal|isnumeric)$/, ["²", "٣", "-1", "1.5"]],
  [/^(splitlines|newline|readlines)$/, ["\r\n", "\r", "\x0c"]],
  [/^(title|capitalize|capwords)$/, ["o'neil", "mcDonald", "a1b"]],
  [/^(expandtabs|isspace)$/, ["\t"]],
  [/^(DOTALL|MULTILINE|S|M)$/, ["\n"]],
  [/^(round|quantize)$/, [0.5, 2.5, 0.125, 1.005]],
  [/^(splitext|suffix|suffixes|stem)$/, [".hidden", "a.tar.gz", "a."]],
  [/^(quote|quote_plus|urlencode|unquote)$/, [" ", "/", "+", "%20", "&"]],
  [/^(escape)$/, ["<", "&", '"', "'", "."]],
];

export function pitfallsOf(node: Py, scope: string): Literal[] {
  const names = new Set(descendants(node).map((part) => String(part.attr ?? part.id ?? part.arg ?? part.literal)));
  return PITFALLS.filter(([pattern]) => [...names].some((name) => pattern.test(name)))
    .flatMap(([, values]) => values)
    .map((value) => ({ value, scope }));
}
