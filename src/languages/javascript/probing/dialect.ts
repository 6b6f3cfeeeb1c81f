import type { Form, Shape } from "../../probing/inputs.ts";
import { guessFromName } from "../../probing/usage/uses.ts";

/** An object's own methods may be called what those of an array or a text are, which the usage tree renames. */
const OWN_NAMES: Record<string, string> = { append: "push", index: "indexOf", strip: "trim" };
const BAG = /(opt(ion)?s?|conf(ig)?|cfg|settings|props|params|args|deps|dependencies|hooks|handlers|callbacks)\d*$/i;
const CALLBACK = /^on[A-Z]|(^cb|^fn|Fn|[cC]allback|[hH]andler|[lL]istener)$/;
const adapted = new WeakSet<Shape>();

/**
 * Fits inferred shapes to JavaScript, in place. The runtime rarely refuses a wrong type, so a guess cannot be
 * found out by trying it, and would only show the versions making different nonsense of it.
 */
export function inDialect(shape: Shape): Shape {
  if (adapted.has(shape)) return shape;
  adapted.add(shape);
  const isFit = ({ kind, doubtful, flavour }: Form): boolean =>
    !doubtful ||
    kind === "float" ||
    (shape.isTypeTested === true && !/^(stream|tuple|decimal|date|duration|file)$/.test(kind)) ||
    (shape.unknown === true && kind === "int") ||
    flavour === "async";
  const nones = shape.forms.filter(({ kind }) => kind === "none");
  const none = nones.find(({ doubtful }) => !doubtful) ?? nones.toSorted((one, other) => other.weight - one.weight)[0];
  const kept = shape.forms.filter((form) => (form.kind === "none" ? form === none : isFit(form)));
  shape.name = shape.name.replace(/^\$/, "");
  shape.forms = (kept.some(({ kind }) => kind !== "none") ? kept : [...shape.forms.slice(0, 1), ...kept]).flatMap(
    (form) => formsFor(form, shape),
  );
  // Nothing else is to be tried, however often the code throws.
  shape.declared = true;
  return shape;
}

function formsFor(form: Form, shape: Shape): Form[] {
  for (const part of [form.item, form.key, ...(form.positions ?? [])]) if (part) inDialect(part);
  // A method fails when it is called by itself. Only the names tell it from a callback that is kept in an object.
  const isService = guessFromName(shape.name) === "object";
  const isMethod = (name: string): boolean => isService || !(BAG.test(shape.name) || CALLBACK.test(name));
  const fields = form.fields?.map(({ name, shape: inner, required }) => {
    if (isMethod(name)) for (const member of inner.forms) member.isMethod = member.kind === "callback";
    const isOptional = !inner.declared && inner.forms.some(({ kind }) => kind === "none" || kind === "bool");
    return {
      name:
        Object.hasOwn(OWN_NAMES, name) && form.kind === "stub" ? (OWN_NAMES[name] ?? name) : name.replace(/^\$/, ""),
      required: required && !isOptional,
      shape: inDialect(inner),
    };
  });
  if (form.kind === "none")
    return shape.unknown && form.weight < 0.15
      ? []
      : ["null", "undefined"].map((flavour) => ({ ...form, flavour, weight: Math.max(form.weight, 0.15) }));
  if (form.kind === "set" && !shape.declared && !shape.isTypeTested && !form.flavour)
    return [{ ...form, kind: "list" }];
  if (form.kind === "bytes" && !form.flavour) return [{ ...form, flavour: "Buffer" }];
  if (form.kind === "date" || form.kind === "datetime") return [{ kind: "datetime", weight: form.weight }];
  if (form.kind === "code" && form.choices?.every(({ atom }) => /^(null|undefined)$/.test(String(atom))))
    return [{ ...form, weight: 0.25 }];
  return [{ ...form, fields }];
}
