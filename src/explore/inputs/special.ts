import type { Catalog, Parameter, Scenario, Shape, Value } from "../../languages/probing/inputs.ts";
import { itemsOf } from "../../languages/probing/special-values.ts";
import { Draft, type Tools } from "./draft.ts";
import { edited, replaced } from "./values.ts";

const DEEPEST = 3;
/** Of a collection without names, only the first items are changed. */
const FIRST_ITEMS = 2;
/** Zeros and empty values are a part of every search, so fewer scenarios go to them. */
const SHARES = { rare: 1350, common: 150 };
/** A longer scenario takes more than one share. */
const STEPS_PER_SHARE = 4;

type Special = NonNullable<Catalog["special"]>;

/** The ways through a change, with special values put in. `claim` says whether a scenario is still to be played. */
export function specialScenarios(
  ways: Scenario[],
  special: Special,
  tools: Tools,
  claim: (scenario: Scenario) => boolean,
): Scenario[] {
  const rarityOf = ({ kind, atom }: Value): string => (kind === "none" || (atom && atom !== "0") ? "rare" : "common");
  return Object.entries(SHARES).flatMap(([rarity, most]) => {
    const valuesOf: Special["valuesOf"] = (shape, present) =>
      special.valuesOf(shape, present).filter((value) => rarityOf(value) === rarity);
    // In turns, so that every way through the change has its share of a list that is cut short.
    const waiting = ways
      .flatMap((way) =>
        withSpecialValues(way, { ...special, valuesOf }, tools).map((scenario, turn) => ({ scenario, turn })),
      )
      .sort((one, other) => one.turn - other.turn);
    const fresh: Scenario[] = [];
    let left = most;
    for (const { scenario } of waiting) {
      if (left <= 0 || !claim(scenario)) continue;
      fresh.push(scenario);
      left -= Math.ceil(scenario.length / STEPS_PER_SHARE);
    }
    return fresh;
  });
}

/** The scenario, once for each special value in each place that a changed condition reads. A place left empty is filled. */
function withSpecialValues(scenario: Scenario, { names, valuesOf }: Special, tools: Tools): Scenario[] {
  const draft = new Draft(tools, [], scenario);

  const forArguments = (args: Value[], parameters: Parameter[], depth: number): Value[][] =>
    parameters.flatMap(({ name, shape, optional }) => {
      const given = args.find((arg) => arg.name === name);
      return forPlace(name, shape, given, depth).map((value) =>
        given ? replaced(args, given, value) : [...args, edited(value, { name, required: !optional })],
      );
    });

  const forPlace = (name: string, shape: Shape | undefined, value: Value | undefined, depth: number): Value[] => {
    if (!shape) return [];
    const own = names.has(name) ? valuesOf(shape, value).map((special) => edited(special, { shape })) : [];
    const holder = depth < DEEPEST && (value?.items ? value : emptyHolder(shape, depth));
    return holder ? [...own, ...forItems(name, holder, depth + 1).map((items) => edited(holder, { items }))] : own;
  };

  const forItems = (name: string, { kind, form, action, items = [] }: Value, depth: number): Value[][] => {
    if (action) return forArguments(items, action.parameters, depth);
    const keyOf = (item: Value): unknown => (item.kind === "pair" ? item.items?.[0]?.atom : item.name);
    const fields = form?.fields ?? [];
    const inFields = fields.flatMap((field) => {
      const item = items.find((each) => keyOf(each) === field.name);
      return forPlace(field.name, field.shape, item && contentOf(item), depth).map((value) => {
        const place = item ?? draft.field(field, kind, depth);
        return replaced(item ? items : [...items, place], contentOf(place), value);
      });
    });
    const unnamed = items.filter((item) => !fields.some((field) => field.name === keyOf(item))).map(contentOf);
    const inItems = unnamed
      .slice(0, form?.positions?.length ?? FIRST_ITEMS)
      .flatMap((item) => forPlace(itemsOf(name), item.shape, item, depth).map((value) => replaced(items, item, value)));
    return [...inFields, ...inItems];
  };

  const emptyHolder = (shape: Shape, depth: number): Value | undefined => {
    const form = shape.forms.find(({ fields }) => fields?.length);
    const needed = form?.fields?.filter(({ required }) => required) ?? [];
    return form && { kind: form.kind, shape, form, items: needed.map((field) => draft.field(field, form.kind, depth)) };
  };

  // A long history repeats its calls, and playing it once for each of them would cost the square of its length.
  const actions = scenario.map(({ action }) => action);
  return scenario.flatMap((step, index) =>
    index === actions.indexOf(step.action) || index === actions.lastIndexOf(step.action)
      ? forArguments(step.args, step.action.parameters, 0).map((args) => scenario.with(index, { ...step, args }))
      : [],
  );
}

function contentOf(item: Value): Value {
  return (item.kind === "pair" && item.items?.[1]) || item;
}
