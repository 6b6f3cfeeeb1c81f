import type { Helper } from "../../languages/syntax/language.ts";
import { lineStart, newlineOf } from "../../languages/syntax/lines.ts";
import { commentsAbove, fullEnd } from "../../languages/syntax/passage.ts";
import type { Binding } from "../../languages/syntax/scopes.ts";
import type { Statement } from "../../languages/syntax/tree.ts";
import { contains, enclosing, findAll, siblings } from "../../languages/syntax/walk.ts";
import type { Cut } from "../extract/cut.ts";
import { offsetOf } from "../extract/javascript/seat.ts";
import { hintOf, resultHint } from "../extract/python/hints.ts";
import { callInPlace, helperFor } from "../extract/write.ts";
import type { Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { type Column, spellingOf } from "./columns.ts";
import type { Merger } from "./merger.ts";
import type { Leaf } from "./repeats.ts";

/** The edits that put a call in the place of each copy, and add the function. */
export function merging(merger: Merger, name: string, site: Site): Edit[] | undefined {
  const { parameters, results, isMethod } = merger;
  const cuts = merger.cuts.map((cut, copy) => ({
    ...cut,
    receiver: isMethod ? cut.receiver : undefined,
    outputs: results.map(({ values }) => values[copy] as Binding),
  }));
  const [model] = cuts as [(typeof cuts)[number]];
  const respellings = parameters.flatMap(({ name: text, places }) =>
    places.map(([leaf]) => ({ ...(leaf as Leaf), text })),
  );
  const helper: Helper = {
    ...helperFor(model, name, startOf(model), site, respellings),
    parameters: parameters.map((parameter) => ({ name: parameter.name, hint: sharedHint(parameter, cuts, site) })),
    hint: agreed(cuts.map((cut) => resultHint(cut, site))),
  };
  const definition = model.seat
    ? atSeat(helper, cuts, site)
    : isMethod
      ? inClass(helper, cuts, site)
      : inModule(helper, cuts, site);
  const calls = cuts.map((cut, copy) => {
    const receiver = helper.receiver && { ...helper.receiver, text: cut.receiver?.text ?? helper.receiver.text };
    const args = parameters.map(({ values }) => spellingOf(values[copy]));
    return callInPlace(cut, { ...helper, receiver }, startOf(cut), site, args);
  });
  return definition && [...calls.sort((one, other) => one.start - other.start), definition];
}

/** After the last caller. */
function atSeat(helper: Helper, cuts: Cut[], { print, source }: Site): Edit | undefined {
  const [seat] = cuts.flatMap((cut) => cut.seat ?? []).sort((one, other) => other.beside.start - one.beside.start);
  return seat && print.definitionAt(offsetOf(seat, seat.beside, source), seat.beside, helper);
}

/** After the last caller that the class is sure to have. */
function inClass(helper: Helper, cuts: Cut[], site: Site): Edit | undefined {
  const homes = cuts.map(({ home }) => home).filter((home) => enclosing(home).length === 2);
  const [home] = homes.sort((one, other) => other.start - one.start);
  if (!home) return undefined;
  // A property's setter, or an alias, stays with its method.
  let last: Statement = home;
  for (const next of siblings(home).after) {
    const names = next.kind === "function" ? [next.name] : next.kind === "assign" ? findAll(next, "name") : [];
    if (!names.some(({ name }) => name === home.name.name)) break;
    last = next;
  }
  return site.print.definitionAt(fullEnd(site.source, last), home, helper);
}

/** Early enough for a caller that runs while the module loads: right after the first, or else before it. */
function inModule(helper: Helper, cuts: Cut[], site: Site): Edit | undefined {
  const { source, print, scopes } = site;
  const top = source.root.statements.find((statement) =>
    cuts.some(({ home }) => contains(statement, home)),
  ) as Statement;
  const beside = { ...(cuts[0] as Cut).home, start: top.start };
  if (top.kind === "function" && top.start === top.body.header.start)
    return print.definitionAt(fullEnd(source, top), beside, helper);

  // A hint is evaluated with the definition, and may name what does not exist yet.
  const early = (hint: string | undefined): string | undefined =>
    hint?.match(/\p{ID_Continue}+/gu)?.every((word) => scopes.isBuiltin(word, source.root)) ? hint : undefined;
  const parameters = helper.parameters.map(({ name, hint }) => ({ name, hint: early(hint) }));
  const [heading] = siblings(top).before.length > 0 ? commentsAbove(source, top) : [];
  // A byte order mark must stay first.
  const at = lineStart(source.text, heading?.start ?? top.start) || Number(source.text.startsWith("\uFEFF"));
  const edit = print.definitionAt(at, beside, { ...helper, parameters, hint: early(helper.hint) });
  return { ...edit, text: edit.text.trimStart() + newlineOf(source.text).repeat(3) };
}

function sharedHint({ values, places: [leaves = []] }: Column, cuts: Cut[], site: Site): string | undefined {
  return agreed(
    cuts.map((cut, copy) => {
      const [value, leaf] = [values[copy], leaves[copy]];
      if (typeof value === "object") return hintOf(value, cut, site);
      const isHinted = cut.home.parameters.some(({ annotation }) => annotation);
      return isHinted && leaf?.kind === "literal" ? site.print.hintFor(leaf.type) : undefined;
    }),
  );
}

function agreed(hints: (string | undefined)[]): string | undefined {
  return hints.every((hint) => hint === hints[0]) ? hints[0] : undefined;
}

function startOf({ statements }: Cut): number {
  return (statements[0] as Statement).start;
}
