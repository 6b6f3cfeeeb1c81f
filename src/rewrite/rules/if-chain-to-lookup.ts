import type { Passage } from "../../languages/syntax/passage.ts";
import type { Expression, FunctionNode, Statement } from "../../languages/syntax/tree.ts";
import { textOf } from "../../languages/syntax/walk.ts";
import { telling, VERBS, wordsOf } from "../extract/naming/words.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import { complexHome, defineAbove, freeConstant } from "./constants.ts";
import { asSelection, fallThrough, type Selection } from "./selection.ts";
import { isAvailable, isBareTuple } from "./shapes.ts";

export const ifChainToLookup: PythonRule = {
  name: "if-chain-to-lookup",
  family: "patterns",
  summary: "A chain of tests that maps constants to constants becomes a table.",
  reach: "file",
  example: {
    before: `def get_rate(code):
    country = str(code).upper()
    if country == "DE":
        return 19
    elif country == "FR":
        return 20
    elif country == "JP":
        return 10
    return 0
`,
    after: `_RATE_BY_COUNTRY = {
    "DE": 19,
    "FR": 20,
    "JP": 10,
}


def get_rate(code):
    country = str(code).upper()
    return _RATE_BY_COUNTRY.get(country, 0)
`,
  },
  propose(node, site) {
    const selection = node.kind === "if" && asSelection(node, site);
    const home = selection && complexHome(node);
    if (node.kind !== "if" || !selection || !home || !selection.lead) return;
    // A table would hand every caller the same list.
    if (!selection.rows.every(({ value }) => isConstant(value, site))) return;
    const name = freeConstant(names(selection, home), site);
    const use = name && lookup(selection, name, site);
    if (!name || !use) return;
    const entries = selection.rows.flatMap(({ keys, value }) =>
      keys.map((key): [string, string] => [textOf(site.source, key), spelt(value, site)]),
    );
    // Many keys to a value read better as the tests that they are.
    if (entries.length > 2 * selection.rows.length) return;
    return {
      why: `The branches only mapped \`${selection.subject.name}\` to a constant, which \`${name}\` now lists.`,
      edits: [defineAbove(node, site.print.table(name, entries), site), site.print.replace(node, use.end, use.passage)],
    };
  },
};

function lookup(
  selection: Selection,
  table: string,
  site: PythonSite,
): { passage: Passage; end: Statement } | undefined {
  const { print } = site;
  const { subject, isHashable, lead, returns, otherwise, last } = selection;
  const found = [{ text: `${lead}${table}[${subject.name}]` }];
  const rest = otherwise ? print.contents(otherwise) : [];
  const fallback = fallThrough(selection, site);
  if (fallback && (isAvailable(fallback.value, last, site) || isConstant(fallback.value, site))) {
    const passage = isHashable
      ? [{ text: lead + print.entryOr(table, subject, fallback.value) }]
      : print.attemptLookup(found, [{ text: lead + textOf(site.source, fallback.value) }]);
    return { passage, end: fallback.end };
  }
  if (isHashable) {
    const branch = print.branch(`${subject.name} in ${table}`, found);
    return { passage: [...branch, ...(returns || !otherwise ? rest : print.otherwise(rest))], end: last };
  }
  // Whatever ran in the handler would see the KeyError, and chain its own errors to it.
  return returns || !otherwise ? { passage: [...print.attemptLookup(found, []), ...rest], end: last } : undefined;
}

function names({ subject, lead, returns }: Selection, home: FunctionNode): (string[] | undefined)[] {
  const own = wordsOf(home.name.name);
  const purpose = telling(own.filter((word, index) => index > 0 || own.length === 1 || !VERBS.has(word)).join("_"));
  const [key, value] = [telling(subject.name), returns ? undefined : telling(lead)];
  const by = (words: string[] | undefined): string[] | undefined =>
    words && key && !words.some((word) => key.includes(word) || /^(to|for|by|of|from)$/.test(word))
      ? [...words, "by", ...key]
      : undefined;
  return [by(value), value && [...value, "table"], by(purpose), purpose && [...purpose, "table"], [...own, "table"]];
}

function isConstant(node: Expression, site: PythonSite): boolean {
  const parts = node.children as Expression[];
  if (node.kind === "literal") return parts.length === 0 && !node.text.includes("\n");
  if (node.kind === "collection") return node.type === "tuple" && parts.every((part) => isConstant(part, site));
  return /^-[\d.]+$/.test(textOf(site.source, node));
}

function spelt(value: Expression, { source }: PythonSite): string {
  const text = textOf(source, value);
  return isBareTuple(value) ? `(${text})` : text;
}
