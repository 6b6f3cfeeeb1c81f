import { plainShape } from "../forms.ts";
import type { Form, Parameter, Shape } from "../inputs.ts";
import { Slot } from "../slots.ts";
import type { FunctionSlots, Walker } from "./index.ts";
import type { Shapes } from "./shapes.ts";
import type { Signature, SurveyedParameter } from "./survey.ts";

/** The parameters of a function that the probe saw. `owner` holds the slots of those that have no source, as in a dataclass. */
export function parametersOf(signature: Signature, walker: Walker, shapes: Shapes, owner?: Slot): Parameter[] {
  const slots = walker.functions.get(signature.line ?? -1)?.parameters;
  return (signature.parameters ?? []).map((parameter) => {
    const slot = slots?.get(parameter.name) ?? owner?.parts.get(`.${parameter.name}`) ?? new Slot();
    const { name, passed, optional } = parameter;
    return {
      name,
      passed,
      optional: optional || passed === "rest" || passed === "keywords",
      shape: shapeOf(parameter, slot, shapes),
    };
  });
}

/** The parameters of a closure, which only the source can tell. */
export function closureParameters(found: FunctionSlots | undefined, shapes: Shapes): Parameter[] {
  const {
    posonlyargs = [],
    args = [],
    defaults = [],
    kwonlyargs = [],
    vararg,
    kwarg,
  } = found?.node.parameters ?? { vararg: { arg: "args" }, kwarg: undefined };
  const positional = [...posonlyargs, ...args].filter(({ arg }) => arg !== "self");
  const listed: Pick<SurveyedParameter, "name" | "passed" | "optional">[] = [
    // By position only: what a closure calls its parameters is seldom part of the bargain.
    ...positional.map(({ arg = "" }, index) => ({
      name: arg,
      passed: "positional" as const,
      optional: index >= positional.length - defaults.length,
    })),
    ...(vararg ? [{ name: vararg.arg ?? "", passed: "rest" as const, optional: true }] : []),
    ...kwonlyargs.map(({ arg = "" }) => ({ name: arg, passed: "keyword" as const, optional: true })),
    ...(kwarg ? [{ name: kwarg.arg ?? "", passed: "keywords" as const, optional: true }] : []),
  ];
  return listed.map((parameter) => ({
    ...parameter,
    shape: shapeOf(
      { ...parameter, default: null, hint: null },
      found?.parameters.get(parameter.name) ?? new Slot(),
      shapes,
    ),
  }));
}

function shapeOf({ name, passed, hint, default: fallback }: SurveyedParameter, slot: Slot, shapes: Shapes): Shape {
  const only = (form: Form): Shape => plainShape(name, [form], slot.kin);
  if (passed === "rest") return only({ kind: "list", weight: 1, item: shapes.of(slot.parts.get("item"), name, hint) });
  if (passed === "keywords") {
    const { fields = [] } = shapes.mapForm(slot, name, false, hint ?? undefined);
    const extra = ["extra", "other"].map((key) => ({
      name: key,
      shape: shapes.of(slot.parts.get("value"), key, hint),
      required: false,
    }));
    return only({ kind: "map", weight: 1, fields: fields.length > 0 ? fields : extra });
  }
  const shape = shapes.of(slot, name, hint);
  if (!fallback) return shape;
  if (fallback.kind !== "none") return { ...shape, constants: [...shape.constants, fallback] };
  return { ...shape, forms: [...shape.forms.filter(({ kind }) => kind !== "none"), { kind: "none", weight: 0.08 }] };
}
