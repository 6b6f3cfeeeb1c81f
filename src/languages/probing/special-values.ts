import type { Catalog, Form, Shape, Value, ValueKind } from "./inputs.ts";

const EMPTY: Partial<Record<ValueKind, Value["atom"]>> = {
  int: 0,
  float: 0,
  decimal: "0",
  duration: 0,
  text: "",
  bytes: "",
  bool: false,
};

/** How to read the conditions of one language. `rows[]` stands for the items of `rows`. */
interface ConditionReader<Node> {
  /** Each with a key that is equal for conditions that ask the same. */
  conditionsIn(version: number): [key: string, condition: Node][];
  /** Each name, with an expression that it takes its value from. */
  flowsIn(version: number): [target: string, source: Node][];
  readsOf(node: Node): string[];
  /** NaN, the infinities and the negative zero, where the form takes them. */
  oddNumbersOf(form: Form): Value[];
}

/** Where the values on which conditions that look alike part are to be tried, and what they are. */
export function specialValues<Node>(reader: ConditionReader<Node>): Catalog["special"] {
  const valuesOf = ({ forms, assurances }: Shape, present: Value | undefined): Value[] => {
    if (assurances?.length) return [];
    // A kind that is only a guess is tried where a call got through with it.
    const taken = forms.filter((form) => !form.doubtful || form === present?.form || form.kind === "none");
    return taken.flatMap((form) => ofForm(form, reader.oddNumbersOf(form)).map((value) => ({ ...value, form })));
  };
  return { names: readByChangedConditions(reader), valuesOf };
}

export function itemsOf(name: string): string {
  return name.endsWith("[]") ? name : `${name}[]`;
}

/**
 * The variables and fields whose values may end up in a condition that the versions do not share. It goes by names
 * alone, and so finds too many rather than too few.
 */
function readByChangedConditions<Node>({ conditionsIn, flowsIn, readsOf }: ConditionReader<Node>): Set<string> {
  const surplus = new Map<string, { count: number; node: Node }>();
  for (const version of [0, 1])
    for (const [key, node] of conditionsIn(version))
      surplus.set(key, { count: (surplus.get(key)?.count ?? 0) + (version === 0 ? 1 : -1), node });
  const names = new Set([...surplus.values()].flatMap(({ count, node }) => (count === 0 ? [] : readsOf(node))));
  const flows = names.size > 0 ? [0, 1].flatMap(flowsIn) : [];
  for (const name of names)
    for (const [target, source] of flows)
      if (target === name || itemsOf(target) === name)
        for (const read of readsOf(source)) names.add(target === name ? read : itemsOf(read));
  return names;
}

function ofForm({ kind, flavour, choices, positions, fields }: Form, odd: Value[]): Value[] {
  if (choices) return choices.filter(({ atom }) => !atom || /^(null|undefined|None)$/.test(String(atom)));
  if (kind === "none") return [{ kind }];
  if (flavour || positions) return [];
  if (kind in EMPTY) return [...odd, { kind, atom: EMPTY[kind] }];
  const mayBeEmpty = /^(list|set|tuple|map)$/.test(kind) && !fields?.some(({ required }) => required);
  return mayBeEmpty ? [{ kind, items: [] }] : [];
}
