import type { Form, Shape, Value } from "../../probing/inputs.ts";

/** The values on which conditions that look alike part, as far as they are of a kind that the place takes. */
export function specialValuesOf({ forms, assurances }: Shape, present: Value | undefined): Value[] {
  if (assurances?.length) return [];
  // A kind that is only a guess is tried where a call got through with it.
  const taken = forms.filter((form) => !form.doubtful || form === present?.form || form.kind === "none");
  return taken.flatMap((form) => ofForm(form).map((value) => ({ ...value, form })));
}

function ofForm({ kind, flavour, choices, positions }: Form): Value[] {
  if (choices) return choices.filter(({ atom }) => !atom || atom === "null" || atom === "undefined");
  if (kind === "none") return [{ kind }];
  if (flavour || positions) return [];
  if (kind === "int" || kind === "float")
    return [
      ...["NaN", "-0", "Infinity", "-Infinity"].map((atom): Value => ({ kind: "code", atom })),
      { kind, atom: 0 },
    ];
  if (kind === "text") return [{ kind, atom: "" }];
  if (kind === "bool") return [{ kind, atom: false }];
  return kind === "list" || kind === "set" ? [{ kind, items: [] }] : [];
}
