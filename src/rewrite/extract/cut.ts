import {
  definitelyAssigns,
  isBoundBefore,
  isLiveAfter,
  isLiveOnError,
  maybeAssigned,
  readsIncoming,
} from "../../languages/syntax/data-flow.ts";
import { standsAlone } from "../../languages/syntax/passage.ts";
import type { Binding, ScopeRules } from "../../languages/syntax/scopes.ts";
import type { ClassNode, FunctionNode, Node, Range, Statement } from "../../languages/syntax/tree.ts";
import { contains, enclosing, namesIn, some } from "../../languages/syntax/walk.ts";
import { remembered } from "../../run/remember.ts";
import type { Site } from "../rule.ts";
import { type Exit, exitOf, landingsOf } from "./exits.ts";
import type { Seat } from "./javascript/seat.ts";
import { javascriptSetting } from "./javascript/setting.ts";
import type { Receiver } from "./python/home.ts";
import { pythonSetting } from "./python/setting.ts";

export const MOST_INPUTS: number = 5;
const MOST_OUTPUTS = 2;

/** What some neighbouring statements touch, and how they end. */
export interface Stock {
  statements: Statement[];
  range: Range;
  home: FunctionNode;
  exit: Exit;
  /** Both without the variables of the functions inside them. */
  used: Binding[];
  assigned: Binding[];
}

/** What the language says of their move. */
export interface Setting {
  /** Set in a Python class. */
  receiver?: Receiver;
  /** Set if the new function goes beside this class, and takes the object like any other input. */
  outside?: ClassNode;
  seat?: Seat;
  suspends?: "await" | "yield";
  /** The home's variables that the new function will have its own of. */
  locals: Binding[];
  /** Those that have no value to bring along. */
  fresh: Binding[];
}

/** Statements that can become a function of their own, and what would have to cross the cut. */
export interface Cut extends Setting, Pick<Stock, "statements" | "home" | "exit"> {
  usesReceiver: boolean;
  /** Without the receiver. The home's own parameters come first, in their order. */
  inputs: Binding[];
  outputs: Binding[];
}

/** A place other than the usual: beside a Python class, or inside a JavaScript function. */
export type Placement = ClassNode | "nested";

const frameAware = remembered((rules: ScopeRules) => remembered((home: Node) => some(home, rules.inspectsFrame)));

/** Undefined where moving these neighbouring statements could change what the code does, or needs too wide a cut. */
export function cutOf(statements: Statement[], site: Site, placement?: Placement): Cut | undefined {
  const stock = stockOf(statements, site);
  if (!stock) return undefined;
  const setting =
    site.language.name === "python"
      ? pythonSetting(stock, site, placement === "nested" ? undefined : placement)
      : javascriptSetting(stock, site, placement === "nested");
  if (!setting) return undefined;
  const { home, exit, range, assigned } = stock;
  const { locals, fresh, receiver, suspends } = setting;
  const first = statements[0] as Statement;

  const escaping = locals.filter((local) => assigned.includes(local) && !local.isCaptured && !endsInside(local, stock));
  // A handler would see the old value, where it used to see the new one.
  if (escaping.some((local) => isLiveOnError(first, local))) return undefined;
  const landings = landingsOf(statements, exit);
  const outputs = escaping.filter((local) => landings.some((landing) => isLiveAfter(landing, local)));
  if (outputs.length > (exit.form === "signal" || exit.form === "optional" ? 0 : MOST_OUTPUTS)) return undefined;

  const sure = statements.filter(({ end }) => end <= (exit.jumps[0]?.start ?? range.end));
  const mayKeepItsValue = (local: Binding): boolean => outputs.includes(local) && !definitelyAssigns(sure, local);
  const needed = locals.filter(
    (local) =>
      !fresh.includes(local) &&
      ((local.isCaptured && !assigned.includes(local)) || readsIncoming(statements, local) || mayKeepItsValue(local)),
  );
  const inputs = needed.filter((local) => local !== receiver?.binding).sort(inOrderOfBirth);
  if (inputs.length > MOST_INPUTS || !inputs.every((local) => isBoundBefore(first, local))) return undefined;
  // An early exit would hand back a `let` that is not there yet.
  if (outputs.some((local) => isDeclaredAfter(local, exit.jumps[0]))) return undefined;
  if (suspends === "yield" && (outputs.length > 0 || exit.form !== "next")) return undefined;
  const usesReceiver =
    needed.length > inputs.length || statements.some((each) => namesIn(each).some(({ name }) => name === "super"));
  return { ...setting, statements, home, exit, usesReceiver, inputs, outputs: outputs.sort(inOrderOfBirth) };
}

function stockOf(statements: Statement[], site: Site): Stock | undefined {
  const { source, scopes } = site;
  const [first, last] = [statements[0], statements.at(-1)];
  const home = first && enclosing(first).at(-1);
  if (!first || !last || home?.kind !== "function") return undefined;
  if (frameAware(scopes.rules)(home) || !standsAlone(source, first) || !standsAlone(source, last)) return undefined;
  const exit = exitOf(statements, site);
  if (!exit) return undefined;
  const range = { start: first.start, end: last.end };
  const isFromOutside = ({ scope }: Binding): boolean => !contains(range, scope.node);
  const staying = exit.form === "signal" ? exit.repeated : [];
  const named = statements
    .flatMap(namesIn)
    .filter((name) => !staying.some((jump) => contains(jump, name)))
    .flatMap((name) => scopes.bindingOf(name) ?? []);
  const [used, assigned] = [
    [...new Set(named)].filter(isFromOutside),
    maybeAssigned(statements, scopes).filter(isFromOutside),
  ];
  return { statements, range, home, exit, used, assigned };
}

/** A `let` that nothing outside the cut mentions cannot be wanted there. */
function endsInside({ references }: Binding, { range }: Stock): boolean {
  return references.some(isLexical) && references.every((name) => contains(range, name));
}

function isDeclaredAfter({ references }: Binding, jump: Range | undefined): boolean {
  return jump !== undefined && references.some((name) => isLexical(name) && name.start > jump.start);
}

function isLexical({ declares }: Binding["references"][number]): boolean {
  return declares === "let" || declares === "const" || declares === "using";
}

function inOrderOfBirth(one: Binding, other: Binding): number {
  return (one.references[0]?.start ?? 0) - (other.references[0]?.start ?? 0);
}
