import { changes } from "../../languages/syntax/data-flow.ts";
import type { Block, Expression, If, Name, Node, Statement } from "../../languages/syntax/tree.ts";
import { enclosing, isChained, siblings, textOf, ungrouped } from "../../languages/syntax/walk.ts";
import { fits, type PythonRule, type PythonSite } from "../rule.ts";
import { addition } from "./accumulation.ts";
import {
  appended,
  assigned,
  isAvailable,
  isBare,
  isSpeltAlike,
  isSteady,
  isUnshared,
  localOf,
  provenType,
  returned,
} from "./shapes.ts";

/** An `if` that asks whether a dictionary has a key. */
interface Probe {
  node: If;
  dictionary: Name;
  key: Expression;
  present?: Statement;
  absent?: Statement;
  isEntry(node: Node | undefined): boolean;
}

/** One line for the `if`, and for the statement after it if that is `last`. */
interface Shortening {
  code: string;
  last?: Statement;
}

export const ifToDictMethod: PythonRule = {
  name: "if-to-dict-method",
  family: "readability",
  summary: "A test for a missing key becomes `get` or `setdefault`.",
  example: {
    before: `def by_team(users):
    teams = {}
    for team, name in users:
        if team not in teams:
            teams[team] = []
        teams[team].append(name)
    return teams
`,
    after: `def by_team(users):
    teams = {}
    for team, name in users:
        teams.setdefault(team, []).append(name)
    return teams
`,
  },
  propose(node, site) {
    const probe = node.kind === "if" && !isChained(node) && asProbe(node, site);
    if (!probe) return;
    const { code, last = node } = reading(probe, site) ?? filling(probe, site) ?? updating(probe, site) ?? {};
    if (!code || !fits(code, node, site) || !isBare(node, last, site)) return;
    return {
      why: `\`${probe.dictionary.name}\` can deal with a missing key by itself.`,
      edits: [site.print.replace(node, last, [{ text: code }])],
    };
  },
};

function asProbe(node: If, site: PythonSite): Probe | undefined {
  const test = ungrouped(node.test);
  if (test.kind !== "compare" || !/^(not )?in$/.test(test.operators.join()) || node.otherwise?.kind === "if") return;
  const [key, dictionary] = test.operands as [Expression, Expression];
  // A subclass or another mapping may answer `get` its own way, or not at all.
  if (dictionary.kind !== "name" || provenType(dictionary, site) !== "dict" || !isSteady(key, site)) return;
  const blocks: (Block | undefined)[] = [node.body, node.otherwise];
  if (blocks.some((block) => block && block.statements.length > 1)) return;
  const [present, absent] = (test.operators[0] === "in" ? blocks : blocks.toReversed()).map(
    (each) => each?.statements[0],
  );
  const entry = `${dictionary.name}[${textOf(site.source, key)}]`;
  return { node, dictionary, key, present, absent, isEntry: (each) => !!each && textOf(site.source, each) === entry };
}

function reading({ node, dictionary, key, present, absent, isEntry }: Probe, site: PythonSite): Shortening | undefined {
  // `get` evaluates its fallback even when the key is there.
  const or = (lead: string, fallback: Expression | undefined, last?: Statement): Shortening | undefined =>
    fallback && isAvailable(fallback, node, site)
      ? { code: lead + site.print.entryOr(dictionary.name, key, fallback), last }
      : undefined;
  const [next] = siblings(node).after;
  if (isEntry(returned(present))) return absent ? or("return ", returned(absent)) : or("return ", returned(next), next);
  const [found, missing] = [assigned(present), assigned(absent)];
  if (!found || !missing || !isEntry(found.value) || !isSpeltAlike(found.target, missing.target, site)) return;
  return or(`${textOf(site.source, found.target)} = `, missing.value);
}

function filling({ node, dictionary, key, present, absent, isEntry }: Probe, site: PythonSite): Shortening | undefined {
  const given = assigned(absent);
  if (present || !given || !isEntry(given.target)) return;
  if (!isAvailable(given.value, node, site)) return;
  const code = site.print.entrySetTo(dictionary.name, key, given.value);
  const [next] = siblings(node).after;
  const callee = next?.kind === "evaluate" && next.value.kind === "call" ? next.value.callee : undefined;
  if (!next || callee?.kind !== "member" || !isEntry(callee.object)) return { code };
  return { code: code + site.source.text.slice(callee.object.end, next.end), last: next };
}

function updating(probe: Probe, site: PythonSite): Shortening | undefined {
  const { node, dictionary, key, present, absent, isEntry } = probe;
  const { print, source } = site;
  const [first, added, raised] = [assigned(absent), appended(present), addition(present, site)];
  if (!first || !isEntry(first.target)) return;
  if (added && isEntry(added.list)) {
    const item = textOf(source, added.item);
    // The list is now stored before the item is evaluated.
    if (textOf(source, first.value) !== `[${item}]` || !isSteady(added.item, site)) return;
    return { code: `${print.entrySetTo(dictionary.name, key, "[]")}.append(${item})` };
  }
  if (!raised || !isEntry(raised.target) || !isSpeltAlike(raised.value, first.value, site)) return;
  if (raised.value.kind !== "literal" || raised.value.type !== "int") return;
  if (assigned(present, "+=") && !holdsOnlyIntegers(dictionary, node, site)) return;
  const sum = `${print.entryOr(dictionary.name, key, "0")} + ${raised.value.text}`;
  return { code: `${textOf(source, first.target)} = ${sum}` };
}

/** `+=` changes an array in place, where `+` makes another. */
function holdsOnlyIntegers(dictionary: Name, at: If, site: PythonSite): boolean {
  const variable = localOf(dictionary, site);
  if (!variable || !isUnshared(variable, enclosing(at).findLast(({ kind }) => kind === "loop") ?? at, site))
    return false;
  return variable.references.every((name) => {
    const parent = name.parent as Node;
    if (changes(name)) return /^(\{\}|dict\(\))$/.test(textOf(site.source, assigned(parent)?.value ?? name));
    if (parent.kind === "member") return /^(get|items|keys|values|pop)$/.test(parent.name);
    const store = parent.kind === "index" ? parent.parent : undefined;
    if (store?.kind === "collection" && store.parent?.kind === "assign") return store.parent.value === store;
    if (store?.kind !== "assign" || store.value === parent) return true;
    return !!store.value && provenType(store.value, site) === "int";
  });
}
