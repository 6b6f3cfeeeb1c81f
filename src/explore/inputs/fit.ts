import { plainShape } from "../../languages/probing/forms.ts";
import type { Form, Shape, Value } from "../../languages/probing/inputs.ts";
import { groupBy } from "../../run/collections.ts";
import { edited } from "./values.ts";

/** The value as one of that shape, or undefined if a caller could not pass it there. */
export function fitted(value: Value, shape: Shape): Value | undefined {
  for (const form of shape.forms) {
    if (form.kind !== value.kind || (value.form?.flavour ?? form.flavour) !== form.flavour) continue;
    if (form.choices && !form.choices.some(({ atom }) => atom === value.atom)) continue;
    const items = value.items && fittedItems(value, form);
    if (!value.items || items) return edited(value, { items, shape, form });
  }
  return undefined;
}

/** A real call's argument fits by definition. If the shape did not allow for it, now it does. */
export function adopted(value: Value, shape: Shape): Value {
  const fitting = fitted(value, shape);
  if (fitting) return fitting;
  if (value.kind === "link" || value.kind === "made") return edited(value, { shape });
  const form = formOf([value], shape.name);
  if (shape.forms.length < 16) shape.forms.push(form);
  return fitted(value, { ...shape, forms: [form] }) ?? value;
}

function fittedItems({ kind, items = [], action }: Value, form: Form): Value[] | undefined {
  if (form.positions && form.positions.length !== items.length) return undefined;
  if (
    kind === "map" &&
    form.fields?.some(({ name, required }) => required && !items.some((pair) => pair.items?.[0]?.atom === name))
  )
    return undefined;
  const result: Value[] = [];
  for (const [index, item] of items.entries()) {
    const named = (action?.parameters ?? form.fields)?.find(({ name }) => name === item.name)?.shape;
    const shape = named ?? form.positions?.[index] ?? form.item;
    const fitting =
      kind === "map"
        ? fittedPair(item, form)
        : item.kind === "link" || item.kind === "failure"
          ? item
          : shape && fitted(item, shape);
    if (!fitting) return undefined;
    result.push(fitting);
  }
  return result;
}

function fittedPair({ items: [key, value] = [] }: Value, form: Form): Value | undefined {
  if (!key || !value) return undefined;
  const field = form.fields?.find(({ name }) => name === key.atom);
  // A record may hold more than the code reads.
  if (!field && !form.key) return form.fields?.length ? { kind: "pair", items: [bare(key), bare(value)] } : undefined;
  const pair = [
    field ? bare(key) : form.key && fitted(key, form.key),
    fitted(value, field?.shape ?? form.item ?? plainShape("", [], {})),
  ];
  return pair[0] && pair[1] ? { kind: "pair", items: [pair[0], pair[1]], required: field?.required } : undefined;
}

function bare({ shape: _, ...value }: Value): Value {
  return value;
}

function formOf(values: Value[], name: string): Form {
  const [first = { kind: "none" as const }] = values;
  const { kind } = first;
  const base: Form = {
    kind,
    weight: 0.7,
    doubtful: first.form?.doubtful,
    ...(first.form?.flavour && { flavour: first.form.flavour }),
    ...(kind === "file" && !first.form && { flavour: "open" }),
  };
  const items = values.flatMap((value) => value.items ?? []);
  if (kind === "made") return { ...base, types: values.flatMap(({ action }) => action?.id ?? []) };
  if (kind === "code" || kind === "member") return { ...base, choices: values };
  if (kind === "tuple" && values.every((value) => value.items?.length === first.items?.length)) {
    return {
      ...base,
      positions: (first.items ?? []).map((_, index) =>
        shapeOf(
          values.flatMap((value) => value.items?.[index] ?? []),
          name,
        ),
      ),
    };
  }
  if (kind === "stub") {
    const fields = [...groupBy(items, (item) => item.name ?? "")].map(([key, given]) => ({
      name: key,
      shape: shapeOf(given, key),
      required: given.length === values.length,
    }));
    return { ...base, fields };
  }
  if (kind !== "map") return first.items ? { ...base, item: shapeOf(items, name) } : base;
  const [keys, entries] = [0, 1].map((side) => items.flatMap((pair) => pair.items?.[side] ?? []));
  return { ...base, key: shapeOf(keys ?? [], "key"), item: shapeOf(entries ?? [], name) };
}

function shapeOf(values: Value[], name: string): Shape {
  const kinds = [...new Set(values.map(({ kind }) => kind))];
  const forms = kinds.map((kind) =>
    formOf(
      values.filter((value) => value.kind === kind),
      name,
    ),
  );
  const constants = values.filter(({ items }) => !items).slice(0, 20);
  return {
    ...plainShape(name, forms.length > 0 ? forms : [{ kind: "text", weight: 1, doubtful: true }], {}),
    constants,
  };
}
