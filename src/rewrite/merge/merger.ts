import { fullEnd } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Node, Statement } from "../../languages/syntax/tree.ts";
import { commentsIn, contains, enclosing, some, textOf } from "../../languages/syntax/walk.ts";
import { type Cut, MOST_INPUTS } from "../extract/cut.ts";
import type { Site } from "../rule.ts";
import { type Column, columnsOf, spellingOf } from "./columns.ts";
import { nameForReceiver, namesFor } from "./parameters.ts";
import { type Leaf, leavesOf, type Run } from "./repeats.ts";

const MOST_OUTPUTS = 2;
const MOST_VARIATIONS = 2;

/** Copies that one function can stand for. */
export interface Merger {
  /** The first is the model, whose text the function takes. */
  cuts: Cut[];
  /** Whether all are in one class, which then gets the function. */
  isMethod: boolean;
  parameters: (Column & { name: string })[];
  results: Column[];
  /** How many parameters stand for a difference between the copies. */
  variations: number;
}

export function mergerOf(copies: Cut[], site: Site): Merger | undefined {
  const cuts = copies.toSorted((one, other) => remarksOf(other, site).length - remarksOf(one, site).length);
  const [model] = cuts as [Cut];
  if (cuts.some((cut) => waysOut(cut) !== waysOut(model))) return undefined;
  if (!cuts.every((cut) => sharesSeat(cut, model))) return undefined;
  const columns = columnsOf(cuts.map(movedLeaves), site.scopes);
  if (!columns) return undefined;

  const owners = cuts.map(({ home }) => enclosing(home).at(-1));
  const isMethod = owners.every((owner) => owner?.kind === "class" && owner === owners[0]);
  const isReceiver = ({ values }: Column): boolean =>
    values.some((value, copy) => value === cuts[copy]?.receiver?.binding);
  const isSharedReceiver = ({ values }: Column): boolean =>
    values.every((value, copy) => value === cuts[copy]?.receiver?.binding);
  if (columns.some((column) => isReceiver(column) && !isSharedReceiver(column))) return undefined;
  if (model.usesReceiver && cuts.some(({ receiver }) => receiver?.kind !== model.receiver?.kind)) return undefined;
  if (!isMethod && cuts.some((cut) => needsItsClass(cut, site))) return undefined;

  const among = (side: "inputs" | "outputs", { values }: Column): boolean[] =>
    values.map((value, copy) => cuts[copy]?.[side].includes(value as Binding) ?? false);
  // A variable that only one copy has to hand in may be unbound in the other.
  if (columns.some((column) => column.isAssigned && new Set(among("inputs", column)).size > 1)) return undefined;
  const isAtHand = (column: Column): boolean =>
    among("inputs", column).every((is, copy) => is || typeof column.values[copy] === "string");
  if (!columns.every((column) => column.isAssigned || isReceiver(column) || isAtHand(column))) return undefined;
  const inOrder = (side: "inputs" | "outputs") => (one: Column, other: Column) =>
    rank(model[side], one) - rank(model[side], other);
  const given = columns
    .filter((column) => (column.isAssigned ? among("inputs", column)[0] : !(isMethod && isReceiver(column))))
    .sort(inOrder("inputs"))
    .sort((one, other) => Number(isReceiver(other)) - Number(isReceiver(one)));
  const results = columns.filter((column) => among("outputs", column).includes(true)).sort(inOrder("outputs"));
  if (given.length > MOST_INPUTS || results.length > MOST_OUTPUTS) return undefined;

  // JavaScript hands two results back by name.
  const isSpeltAlike = ({ values }: Column): boolean =>
    values.every((each) => spellingOf(each) === spellingOf(values[0]));
  if (model.seat && results.length > 1 && !results.every(isSpeltAlike)) return undefined;

  const taken = new Set(leavesOf(model.statements).flatMap((leaf) => (leaf.kind === "name" ? leaf.name : [])));
  const parameters: Merger["parameters"] = [];
  let variations = 0;
  for (const column of given) {
    const [value] = column.values;
    const isVariable =
      column.values.every((each) => typeof each === "object") &&
      !columns.some((other) => other !== column && other.values[0] === value);
    const keepsName = isVariable && !isReceiver(column) && (column.isAssigned || isSpeltAlike(column));
    const ideas = keepsName ? [] : isReceiver(column) ? nameForReceiver(column) : namesFor(column, site);
    const fresh = isRespellable(column)
      ? ideas.find((idea) => !taken.has(idea) && !site.scopes.rules.builtins.has(idea))
      : undefined;
    const name = fresh ?? (isVariable && !isReceiver(column) ? spellingOf(value) : undefined);
    if (!name) return undefined;
    taken.add(name);
    variations += Number(!isVariable);
    parameters.push({ ...column, name });
  }
  // The model's comments must hold all that the others said, and be true of all.
  const remarks = remarksOf(model, site);
  const agrees = (theirs: string[]): boolean =>
    theirs.every((remark) => remarks.includes(remark)) && (variations === 0 || theirs.length === remarks.length);
  if (variations > MOST_VARIATIONS || !cuts.every((cut) => agrees(remarksOf(cut, site)))) return undefined;
  return { cuts, isMethod, parameters, results, variations };
}

/** What can be told without data flow: the copies line up, and their constants differ in few places, which can be named. */
export function mayMerge(runs: Run[], site: Site): boolean {
  const constants = columnsOf(runs.map(leavesOf), site.scopes)?.filter(
    // What a jump returns may stay with the caller.
    ({ values, places }) => typeof values[0] === "string" && places.some(([leaf]) => leaf?.parent?.kind !== "jump"),
  );
  return (
    !!constants && constants.length <= MOST_VARIATIONS && constants.every((column) => namesFor(column, site).length > 0)
  );
}

function sharesSeat({ seat, statements }: Cut, model: Cut): boolean {
  const traits = (each: Cut["seat"]): string => [each?.member?.modifiers, each?.borrowsReceiver, each?.isStrict].join();
  // The leaves of a function inside the copy cannot be told from those of the copy's own function.
  const holdsFunction = seat && statements.some((each) => some(each, ({ kind }) => kind === "function"));
  return !holdsFunction && seat?.beside.parent === model.seat?.beside.parent && traits(seat) === traits(model.seat);
}

function rank(variables: Binding[], { values: [value] }: Column): number {
  return variables.includes(value as Binding) ? variables.indexOf(value as Binding) : variables.length;
}

function waysOut({ exit, suspends }: Cut): string {
  return [exit.form, suspends, ...exit.jumps.map((jump) => exit.repeated.includes(jump))].join();
}

/** A jump that each caller repeats takes its value along. */
function movedLeaves({ statements, exit }: Cut): Leaf[] {
  const staying = exit.form === "jump" || exit.form === "signal" ? exit.repeated : [];
  return leavesOf(statements).filter((leaf) => !staying.some((jump) => contains(jump, leaf)));
}

function remarksOf({ statements }: Cut, { source }: Site): string[] {
  const range = { start: (statements[0] as Statement).start, end: fullEnd(source, statements.at(-1) as Statement) };
  return commentsIn(source, range).map((comment) => textOf(source, comment));
}

/** `super()` and `__name` mean something else outside the class, and its private members are its own business. */
function needsItsClass({ statements, receiver }: Cut, { scopes }: Site): boolean {
  const isTied = (node: Node): boolean => {
    if (node.kind !== "name" && node.kind !== "member" && node.kind !== "keyword") return false;
    if (/^__(?!.*__$)/.test(node.name) || (node.kind === "name" && /^(super|__class__)$/.test(node.name))) return true;
    return (
      node.kind === "member" &&
      /^_(?!_)/.test(node.name) &&
      node.object.kind === "name" &&
      !!receiver?.binding &&
      scopes.bindingOf(node.object) === receiver.binding
    );
  };
  return statements.some((statement) => some(statement, isTied));
}

/** `f"{x=}"` prints its own spelling, and `{ x }` and `<X />` mean something by theirs. */
function isRespellable({ places }: Column): boolean {
  const isSpeltOut = ({ parent, start }: Leaf): boolean =>
    (parent?.kind === "keyword" && parent.start === start) ||
    (parent?.kind === "expression" && /^JSX\w+Element$/.test(parent.operator ?? ""));
  return !places.some(
    ([leaf]) =>
      isSpeltOut(leaf as Leaf) ||
      enclosing(leaf as Leaf).some((outer) => outer.kind === "literal" && /=\s*[}!:]/.test(outer.text)),
  );
}
