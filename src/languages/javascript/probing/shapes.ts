import { oneOf } from "../../probing/forms.ts";
import type { Form, Shape } from "../../probing/inputs.ts";
import { Slot } from "../../probing/slots.ts";
import type { Classes } from "../../probing/usage/classes.ts";
import { bestGuess, hasEvidence } from "../../probing/usage/rank.ts";
import { Shapes } from "../../probing/usage/shapes.ts";
import type { Hint } from "../../probing/usage/survey.ts";
import { type Guess, guessFromName } from "../../probing/usage/uses.ts";
import { builtinForms, isTypedArray } from "./builtins.ts";
import type { Failure } from "./failures.ts";

const COLLECTION = /^(has|get|set|add|delete|clear|size|keys|values|entries)$/;
/** Values that are equal to one of `indexOf`, a Set and an object's keys, and not to another. */
const LOOK_ALIKES: string[][] = [["1", '"1"'], ["NaN"], ["({ id: 1 })", "({ id: 2 })"]];

/** What JavaScript adds to the inference: its own types, and objects that are records and tables at once. */
export class JavaScriptShapes extends Shapes {
  private readonly finished = new WeakSet<Shape>();

  /** `newTypes` are those that only the candidate tests for. An heir is an object that inherits a key. */
  constructor(
    classes: Classes,
    private readonly errors: Failure[],
    private readonly newTypes: string[],
    private readonly triesHeirs: boolean,
    private readonly triesLookAlikes: boolean,
  ) {
    super(
      classes,
      errors.map(({ kind, fields }) => (fields ? `${kind}, ${fields}` : kind)),
      false,
      [],
    );
  }

  override of(slot: Slot | undefined, name: string, hint?: Hint | null): Shape {
    const root = (slot ?? new Slot()).root;
    const own = hint ? this.ownForms(hint.name, root, name) : undefined;
    const shape = own ? { ...this.blank(root, name), forms: own, declared: true } : super.of(root, name, hint);
    // A shape that holds itself comes by here before it has its forms.
    if (shape.forms.length === 0 || this.finished.has(shape)) return shape;
    this.finished.add(shape);
    if (!shape.declared) shape.forms = this.refined(shape, root);
    const has = (kind: Form["kind"]): boolean => shape.forms.some((form) => form.kind === kind);
    // There is one type of number, so being compared with a whole one does not make it whole.
    if (
      root.marks.has("fractional") &&
      shape.forms.some(({ kind, flavour }) => kind === "int" && !flavour) &&
      !has("float") &&
      hint?.name !== "int"
    )
      shape.forms.push({ kind: "float", weight: 0.5, doubtful: true });
    if (shape.isTypeTested && !has("bool") && shape.constants.some(({ kind }) => kind === "bool"))
      shape.forms.push({ kind: "bool", weight: 0.3, doubtful: true });
    // Only where the code asks which indexes are there: to any other, `forEach` is as good as a loop.
    const list = root.parts.has(".__asked")
      ? shape.forms.find(({ kind, flavour }) => kind === "list" && !flavour)
      : undefined;
    if (list) shape.forms.push({ ...list, flavour: "sparse", weight: 0.3 });
    const plain = shape.forms.find(({ kind, flavour }) => (kind === "map" || kind === "stub") && !flavour);
    if (plain && this.triesHeirs) shape.forms.push({ ...plain, flavour: "heir", weight: plain.weight / 3 });
    if (this.triesLookAlikes && root.marks.has("sought")) {
      const isMixed = shape.declared && has("text") && (has("int") || has("float"));
      const groups = shape.unknown ? LOOK_ALIKES : isMixed ? LOOK_ALIKES.slice(0, 1) : [];
      shape.forms.push(...groups.map((sources) => ({ ...oneOf(sources), weight: 0.4 })));
    }
    // A check that throws is there for the callers who break the declared type.
    if (root.parts.has(".__checked") && hint?.name !== "Literal") {
      shape.isTypeTested = true;
      for (const kind of ["int", "text", "none"] as const)
        if (!has(kind)) shape.forms.push({ kind, weight: 0.05, doubtful: true });
    }
    return shape;
  }

  override formsOf(guess: Guess, slot: Slot, name: string): Form[] {
    if (guess !== "object" && guess !== "map") return super.formsOf(guess, slot, name);
    const members = [...slot.parts.keys()].flatMap((label) => (label.startsWith(".$") ? label.slice(2) : []));
    const collection = collectionIn(slot, members);
    if (collection) return [collection === "Map" ? this.keyed(slot, name) : this.setOf(slot, name)];
    const isTable = members.length === 0 || (slot.parts.has("key") && slot.marks.has("open"));
    if (isTable && slot.marked("class ").length === 0) {
      const table = this.mapForm(slot, name);
      const fields = members.map((key) => ({
        name: key,
        shape: this.of(slot.parts.get(`.$${key}`), key),
        required: false,
      }));
      return [
        { ...table, fields: [...fields, ...(table.fields ?? []).filter((field) => !members.includes(field.name))] },
      ];
    }
    const hunch = guessFromName(name);
    const mayBeEmpty = slot.marks.has("may be empty") && (hunch === "map" || slot.marks.has("tested"));
    const isOptions = mayBeEmpty || (/^opt(s|ions)?$/.test(name) && slot.marks.has("tested"));
    return super
      .formsOf("object", slot, name)
      .map((form) =>
        isOptions ? { ...form, fields: form.fields?.map((field) => ({ ...field, required: false })) } : form,
      );
  }

  protected override formsOfType(type: string, slot: Slot, name: string): Form[] {
    const narrowed = slot.parts.get(`?${type}`);
    if (type !== "dict")
      return (
        this.classes.formsNamed(type) ??
        this.ownForms(type, narrowed ?? slot, name) ??
        super.formsOfType(type, slot, name)
      );
    // What is done with it after the test speaks of the object too.
    const telling = [narrowed, slot].filter((each) =>
      [...(each?.parts.keys() ?? [])].some((label) => /^(\.\$|key)/.test(label)),
    );
    for (const [label, part] of narrowed && telling.length === 2 ? slot.parts : [])
      if (label.startsWith(".$")) narrowed?.part(label).unify(part);
    return this.formsOf("object", telling[0] ?? slot, name);
  }

  private ownForms(type: string, slot: Slot, name: string): Form[] | undefined {
    if (type === "Error") return [oneOf(this.errors.map(errorSource))];
    const item = { name: type.startsWith("Float") ? "float" : "int" };
    return (
      builtinForms(type) ??
      (isTypedArray(type)
        ? [{ kind: "list", weight: 1, flavour: type, item: this.of(slot.parts.get("item"), name, item) }]
        : undefined)
    );
  }

  private refined(shape: Shape, slot: Slot): Form[] {
    const { name, isTypeTested } = shape;
    if (slot.parts.has(".__regexp") && !isTypeTested) return builtinForms("RegExp") ?? [];
    if (slot.kin.uses.has("is bigint")) return builtinForms("bigint") ?? [];
    // Code that allows for nothing at all has said that callers may pass it.
    const forms = shape.forms.map((form) =>
      form.kind === "none" && slot.marks.has("tested") ? { ...form, doubtful: false } : form,
    );
    if (!isTypeTested) return forms;
    // What is done with it outside the tests tells what most callers pass.
    const usual = hasEvidence(slot) ? forms.find(({ kind }) => kind === bestGuess(slot)) : undefined;
    if (usual) forms[forms.indexOf(usual)] = { ...usual, weight: Math.max(usual.weight, forms.length / 2) };
    const added = this.newTypes.flatMap((type) => this.formsOfType(type, new Slot(), name));
    return [...forms, ...added.map((form) => ({ ...form, weight: 0.2, doubtful: true }))];
  }

  private keyed(slot: Slot, name: string): Form {
    const key = ["has", "get", "set", "delete"].reduce(
      (all, method) => all.unify(partOf(slot, method, "(0)")),
      slot.part("key"),
    );
    const value = slot
      .part("value")
      .unify(partOf(slot, "get", "()"))
      .unify(partOf(slot, "set", "(1)"));
    return {
      kind: "map",
      flavour: "Map",
      weight: 1,
      key: this.of(key.use("hashable"), "key"),
      item: this.of(value, name),
    };
  }

  private setOf(slot: Slot, name: string): Form {
    const item = ["has", "add", "delete"].reduce(
      (all, method) => all.unify(partOf(slot, method, "(0)")),
      slot.part("item"),
    );
    return { kind: "set", flavour: "Set", weight: 1, item: this.of(item.use("hashable"), name) };
  }
}

/** A stand-in for a Map would tell `has` and then `get` from `get` alone, which no real caller can. */
function collectionIn(slot: Slot, members: string[]): "Map" | "Set" | undefined {
  const isCalled = (member: string): boolean => Boolean(slot.parts.get(`.$${member}`)?.kin.uses.has("call"));
  const isAwaited = members.some((member) => partOf(slot, member, "()")?.marks.has("awaited"));
  const isTelling = isCalled("has") || (members.includes("size") && members.some(isCalled));
  if (!isTelling || isAwaited || !members.every((member) => COLLECTION.test(member))) return undefined;
  return isCalled("get") || isCalled("set") ? "Map" : "Set";
}

function partOf(slot: Slot, method: string, label: string): Slot | undefined {
  return slot.parts.get(`.$${method}`)?.parts.get(label);
}

function errorSource({ kind, fields }: Failure): string {
  return fields ? `Object.assign(new ${kind}("failed"), ${fields})` : `new ${kind}("failed")`;
}
