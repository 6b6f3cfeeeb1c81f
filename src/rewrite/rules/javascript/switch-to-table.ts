import { habitsOf } from "../../../languages/javascript/syntax/habits.ts";
import { indentAt, lineStart } from "../../../languages/syntax/lines.ts";
import { commentsAbove, standsAlone } from "../../../languages/syntax/passage.ts";
import type { Block, Expression, If, Literal, Match, Node, Statement } from "../../../languages/syntax/tree.ts";
import { chain, contains, enclosing, isChained, only, siblings, some, textOf } from "../../../languages/syntax/walk.ts";
import { isWrapper } from "../../pieces.ts";
import { fits, type Rule, type Site } from "../../rule.ts";
import { type Delivery, deliveryOf, hasComments } from "../branches.ts";
import { allowsNullish, comparison, isConstant } from "./literals.ts";
import { isModule, isQuiet, isReachedByCycle, stepsOf, stepsReaching } from "./loading.ts";

const FEWEST_ROWS = 4;

/** Statements that only pick a constant by a subject's value. */
interface Choice {
  subject: Expression;
  rows: { key: Expression; delivery: Delivery | undefined }[];
  fallback: Delivery | undefined;
  last: Statement;
}

export const switchToTable: Rule = {
  name: "switch-to-table",
  family: "patterns",
  languages: ["javascript"],
  reach: "file",
  summary: "A `switch`, or a chain of `===` tests, that maps constants to constants becomes a `Map`.",
  example: {
    before: `export function seconds(unit) {
  switch (unit) {
    case "m":
      return 60;
    case "h":
    case "hour":
      return 3600;
    case "d":
      return 86400;
    default:
      return 1;
  }
}
`,
    after: `const SECONDS_BY_UNIT = new Map([
  ["m", 60],
  ["h", 3600],
  ["hour", 3600],
  ["d", 86400],
]);

export function seconds(unit) {
  return SECONDS_BY_UNIT.get(unit) || 1;
}
`,
  },
  propose(node, site) {
    const choice = node.kind === "match" ? fromSwitch(node, site) : node.kind === "if" && fromTests(node, site);
    if (!choice || choice.rows.length < FEWEST_ROWS || hasComments(node, choice.last, site)) return;
    const { source, scopes, print } = site;
    const { subject, rows, fallback, last } = choice;
    const [keys, values] = [rows.map(({ key }) => key), rows.map(({ delivery }) => delivery?.value)];
    if (!fallback || !keys.every(isConstant) || !values.every(isConstant) || !areDistinct(keys)) return;
    if (
      rows.some(({ delivery }) => delivery?.lead !== fallback.lead) ||
      new Set(values.map(({ text }) => text)).size < 2
    )
      return;
    const [place, name] = [placeFor(node, site), tableName(node, choice, site)];
    const lookup = name && lookupIn(name, subject, values, fallback.value, site);
    if (!place || !lookup || !standsAlone(source, last) || !fits(`${fallback.lead}${lookup};`, node, site)) return;
    if (!scopes.isBuiltin("Map", place)) return;
    const { newline, unit, stop } = habitsOf(source);
    const indent = indentAt(source.text, place.start);
    const entries = keys.map(({ text }, row) => `${unit}[${text}, ${values[row]?.text}],`);
    const table = [`const ${name} = new Map([`, ...entries, `])${stop}`].map((line) => indent + line + newline);
    const start = lineStart(source.text, (commentsAbove(source, place)[0] ?? place).start);
    return {
      why: `The branches only paired constants, which \`${name}\` now lists.`,
      edits: [
        { start, end: start, text: table.join("") + newline },
        print.replace(node, last, print.statement(fallback.lead + lookup)),
      ],
    };
  },
};

function fromSwitch(node: Match, site: Site): Choice | undefined {
  const { cases } = node;
  const deliveries = cases.map((_, index) => {
    const target = cases.slice(index).find(({ body }) => body.statements.length > 0);
    const [first, second, ...rest] = target?.body.statements ?? [];
    const stops = second?.kind === "jump" && second.form === "break" && !second.label;
    const ends = second ? stops && rest.length === 0 : first?.kind === "jump" || target === cases.at(-1);
    return ends ? deliveryOf(first, site) : undefined;
  });
  const rows = cases.flatMap(({ head: [key] }, index) => (key ? { key, delivery: deliveries[index] } : []));
  const subject = node.head[0] as Expression;
  const at = cases.findIndex(({ matchesAll }) => matchesAll);
  return at < 0
    ? { subject, rows, ...returnAfter(node, site) }
    : { subject, rows, fallback: deliveries[at], last: node };
}

function fromTests(node: If, site: Site): Choice | undefined {
  if (isChained(node)) return;
  const { after } = siblings(node);
  const end = after.findIndex((each) => each.kind !== "if" || each.otherwise);
  const links = node.otherwise ? chain(node) : [node, ...(after.slice(0, end < 0 ? undefined : end) as If[])];
  const tests = links.flatMap(({ test, body }) =>
    (test.kind === "logical" && test.operator === "or" ? test.operands : [test]).map((each) => ({
      sides: comparison(each, "==="),
      delivery: deliveryOf(only(body.statements), site),
    })),
  );
  const subject = tests[0]?.sides?.subject;
  if (!subject || tests.some(({ sides }) => sides?.subject.name !== subject.name)) return;
  const rows = tests.map(({ sides, delivery }) => ({ key: sides?.constant as Literal, delivery }));
  const final = links.at(-1) as If;
  if (final.otherwise?.kind !== "block") return { subject, rows, ...returnAfter(node.otherwise ? node : final, site) };
  return { subject, rows, fallback: deliveryOf(only(final.otherwise.statements), site), last: node };
}

function returnAfter(statement: Statement, site: Site): Pick<Choice, "fallback" | "last"> {
  const [next] = siblings(statement).after;
  return { fallback: next?.kind === "jump" ? deliveryOf(next, site) : undefined, last: next ?? statement };
}

/** Of two equal keys a `switch` takes the first, and a `Map` the last. Escapes could hide such a pair. */
function areDistinct(keys: Literal[]): boolean {
  const isOdd = ({ type, text }: Literal): boolean =>
    type === "str" ? /\\[^\\nrt]|\t/.test(text) : type === "number" || text.includes("_");
  const meanings = keys.map(({ type, text }) =>
    type === "str" ? `"${text.slice(1, -1)}` : type === "int" || type === "float" ? Number(text) : text,
  );
  return !keys.some((key) => isOdd(key) || /^-?0\d/.test(key.text)) && new Set(meanings).size === keys.length;
}

function lookupIn(
  name: string,
  subject: Expression,
  values: Literal[],
  fallback: Expression,
  site: Site,
): string | undefined {
  const key = site.print.operand(subject, "conditional");
  const [found, otherwise] = [`${name}.get(${key})`, site.print.operand(fallback, "not")];
  // The cases narrow the subject's type for what follows them, and a table would not.
  if (site.language.isTyped && (!isConstant(fallback) || new Set(values.map(({ type }) => type)).size > 1)) return;
  // A function takes the name of the variable that it is directly assigned to.
  if (some(fallback, ({ kind }) => /^(function|lambda|class)$/.test(kind))) return;
  if (otherwise === "undefined") return found;
  if (allowsNullish(site) && values.every(({ type }) => type !== "none")) return `${found} ?? ${otherwise}`;
  const isTruthy = ({ type, text }: Literal): boolean =>
    type === "str" ? text.length > 2 : text === "true" || Boolean(Number(text));
  if (values.every(isTruthy)) return `${found} || ${otherwise}`;
  return subject.kind === "name" ? `${name}.has(${key}) ? ${found} : ${otherwise}` : undefined;
}

/** The statement of the module, or of its wrapper, above which the table is there before anything can ask for it. */
function placeFor(node: Node, site: Site): Statement | undefined {
  const { source } = site;
  let block = source.root;
  for (let each = node.parent; each && block === source.root; each = each.parent)
    if (each.kind === "function" && each !== enclosing(node).at(-1) && isWrapper(each)) block = each.body as Block;
  if (block === source.root && (!isModule(site) || isReachedByCycle([node], site))) return;
  const steps = stepsOf(block);
  const own = steps.find((each) => contains(each, node));
  const [first] = stepsReaching([node], block, site);
  const isEarly = first && own && !steps.slice(steps.indexOf(first), steps.indexOf(own)).every(isQuiet);
  const step = isEarly ? first : own;
  const place = step && block.statements.find((each) => contains(each, step));
  if (!place || !standsAlone(source, place) || enclosing(node).at(-1)?.kind !== "function") return;
  // Nothing may come before the line that names the interpreter.
  return commentsAbove(source, place).some(({ start }) => source.text[start] === "#") ? undefined : place;
}

function tableName(node: Node, { subject, fallback }: Choice, { source }: Site): string | undefined {
  const home = enclosing(node).at(-1);
  const wordsOf = (text: string): string[] =>
    (text.split(".").at(-1) ?? "").match(/\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+\d*|\p{Lu}+(?!\p{Ll})/gu) ?? [];
  const said = fallback?.target ? textOf(source, fallback.target) : home?.kind === "function" ? home.name.name : "";
  const value = wordsOf(said).filter((word) => !/^(get|to|for|of|from|by|lookup|find|map|convert|parse)$/i.test(word));
  const key = subject.kind === "name" || subject.kind === "member" ? wordsOf(subject.name) : [];
  const isSaid = key.every(
    (word) => word.length < 3 || value.some((each) => each.toLowerCase() === word.toLowerCase()),
  );
  const name = [...value, ...(isSaid ? ["table"] : ["by", ...key])].join("_").toUpperCase();
  return value.length > 0 && !source.text.includes(name) ? name : undefined;
}
