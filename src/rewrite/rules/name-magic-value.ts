import type { Expression, Literal, Node } from "../../languages/syntax/tree.ts";
import { enclosing, findAll, only } from "../../languages/syntax/walk.ts";
import { groupBy } from "../../run/collections.ts";
import { telling } from "../extract/naming/words.ts";
import type { Candidate, PythonRule, PythonSite } from "../rule.ts";
import { complexHome, defineAbove, freeConstant } from "./constants.ts";
import { assigned } from "./shapes.ts";

const FEWEST_USES = 3;
const ORDINARY = /^([0-4]|10|16|100|[01]\.0*)$/;

export const nameMagicValue: PythonRule = {
  name: "name-magic-value",
  family: "readability",
  summary: "A number that is repeated, always under the same name, becomes a constant with that name.",
  reach: "file",
  example: {
    before: `def fetch(client, kind):
    if kind.is_user:
        return client.users(timeout=30)
    if kind.is_team:
        return client.teams(timeout=30)
    if kind.is_file:
        return client.files(timeout=30)
`,
    after: `_TIMEOUT = 30


def fetch(client, kind):
    if kind.is_user:
        return client.users(timeout=_TIMEOUT)
    if kind.is_team:
        return client.teams(timeout=_TIMEOUT)
    if kind.is_file:
        return client.files(timeout=_TIMEOUT)
`,
  },
  propose(node, site) {
    if (node !== site.source.root) return;
    const numbers = findAll(node, "literal").filter(({ type }) => type === "int" || type === "float");
    const byLabel = groupBy(numbers, labelOf);
    return [...groupBy(numbers, ({ text }) => text)].flatMap(([value, uses]) => {
      const label = only([...new Set(uses.map(labelOf))]);
      // Where `timeout` is 30 here and 60 there, neither is the timeout.
      if (!label || byLabel.get(label)?.some(({ text }) => text !== value) || ORDINARY.test(value)) return [];
      return naming(label, uses, site) ?? [];
    });
  },
};

function naming(label: string, uses: Literal[], site: PythonSite): Candidate | undefined {
  const isFree = (use: Literal): boolean =>
    !!complexHome(use) && !enclosing(use).some(({ kind }) => kind === "literal");
  // A value that is named in only some places is harder to change than before.
  if (uses.length < FEWEST_USES || !uses.every(isFree)) return;
  // A variable that is only ever assigned the number names it already.
  if (!uses.some(({ parent }) => parent?.kind === "keyword")) return;
  const [first] = uses as [Literal];
  const name = freeConstant([telling(label)], site);
  if (!name) return;
  return {
    why: `\`${first.text}\` stood for \`${label}\` in ${uses.length} places, and is now \`${name}\`.`,
    edits: [
      defineAbove(first, site.print.assignment([name], first.text), site),
      ...uses.map(({ start, end }) => ({ start, end, text: name })),
    ],
    gain: 40,
  };
}

/** The keyword, variable or attribute that the number is given to. */
function labelOf({ parent }: Node): string | undefined {
  if (parent?.kind === "keyword") return parent.name;
  const target: Expression | undefined = assigned(parent)?.target;
  return target?.kind === "name" || target?.kind === "member" ? target.name : undefined;
}
